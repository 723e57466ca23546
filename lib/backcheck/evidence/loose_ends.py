"""Work that a turn itself marked as not done: open to-dos, and stubs."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.calls.changes import Change
from backcheck.core.enums import Status
from backcheck.core.model import Call, History, Todo
from backcheck.core.patterns import lazy

_STUB = lazy(
    r"(?m)^[ \t]*(?:raise NotImplementedError|throw new NotImplemented|(?:todo|unimplemented)!\("
    r"""|TODO\(\)|(?:throw new Error|panic|fatalError)\(["'`](?i:not (?:yet )?|un)implemented"""
    r"|(?:#|//) ?TODO:? [Ii]mplement\b).*"
)
# In an interface, such a body is the finished article.
_ABSTRACT = ("abstract", "Protocol", "ABC", "ubclass", "class Base", "override")


def open_on(timeline: History) -> list[Todo]:
    """Updates are laid over the last whole list, or over the items as they were added."""
    latest: dict[str, Todo] = {}
    for call in timeline:
        if isinstance(call, Call) and call.status in (Status.OK, Status.PENDING):
            for todo in reversed(call.todos):
                newer = latest.pop(todo.key, todo)
                latest[todo.key] = Todo(todo.key, newer.title or todo.title, done=newer.done)
            if call.lists_all_todos:
                break
    return [todo for todo in reversed(latest.values()) if not todo.done]


def stubs_in(changes: list[Change]) -> Iterator[tuple[Change, str]]:
    """The changes come newest first."""
    gone: dict[str, str] = {}  # by path, the text that later edits replaced
    rewritten: set[str] = set()
    for change in changes:
        if change.path in rewritten:
            continue
        for old, new in reversed(change.edits):
            if not any(word in new for word in _ABSTRACT):
                settled = (old or "") + gone.get(change.path, "")
                lines = (line.strip() for line in _STUB().findall(new))
                line = next((line for line in lines if line not in settled), "")
                if line and change.matters and not change.is_test:
                    yield change, line
            gone[change.path] = gone.get(change.path, "") + (old or "")
        if not change.edits or any(old is None for old, _ in change.edits):
            rewritten.add(change.path)
