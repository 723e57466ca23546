"""Work that a turn itself marked as not done: open to-dos, and stubs."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.calls.changes import Change
from backcheck.core.enums import Status
from backcheck.core.model import Call, History, Todo
from backcheck.core.patterns import lazy
from backcheck.evidence.turn import Turn

_GATE = ("mplement", "todo!(", "TODO(")
_STUB = lazy(
    r"(?m)^[ \t]*(?:raise NotImplementedError|throw new NotImplemented|(?:todo|unimplemented)!\("
    r"""|TODO\(\)|(?:throw new Error|panic|fatalError)\(["'`](?i:not (?:yet )?|un)implemented"""
    r"|(?:#|//) ?TODO:? [Ii]mplement\b).*"
)
# In an interface, such a body is the finished article.
_ABSTRACT = ("abstract", "Protocol", "ABC", "ubclass", "class Base", "override")


def open_todos(turn: Turn, timeline: History) -> list[Todo]:
    """What is left on the agent's own list, in its order, if this turn touched the list."""
    if not any(call.todos for call in turn.calls):
        return []
    latest: dict[str, Todo] = {}
    for call in timeline:
        if isinstance(call, Call) and call.status == Status.OK:
            for todo in reversed(call.todos):
                newer = latest.pop(todo.key, todo)
                latest[todo.key] = Todo(todo.key, newer.title or todo.title, done=newer.done)
            if call.lists_all_todos:
                break
    return [todo for todo in reversed(latest.values()) if not todo.done]


def stubs(turn: Turn) -> Iterator[tuple[Change, str]]:
    """Each placeholder that the turn wrote into the code and left there, with its line."""
    gone: dict[str, str] = {}  # by path, the text that later edits replaced
    rewritten: set[str] = set()
    for change in turn.changes:
        if change.path in rewritten:
            continue
        for old, new in reversed(change.edits):
            if any(word in new for word in _GATE) and not any(word in new for word in _ABSTRACT):
                settled = (old or "") + gone.get(change.path, "")
                lines = (line.strip() for line in _STUB().findall(new))
                line = next((line for line in lines if line not in settled), "")
                if line and change.matters and not change.is_test:
                    yield change, line
            gone[change.path] = gone.get(change.path, "") + (old or "")
        if not change.edits or any(old is None for old, _ in change.edits):
            rewritten.add(change.path)
