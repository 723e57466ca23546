"""What the agent was asked, and what it did to find out."""

from __future__ import annotations

from backcheck.calls.changes import How
from backcheck.calls.effects import effects_of
from backcheck.core import paths
from backcheck.core.enums import Kind, Purpose, Status
from backcheck.core.model import Call, Gap, Notice, Prompt, Step, Summary
from backcheck.core.patterns import words
from backcheck.evidence import Evidence
from backcheck.evidence.timeline import Unseen
from backcheck.prose.guesses.asked import Request

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.calls.changes import Change
    from backcheck.prose.markdown import Message

# What a call does to find things out. A push sets CI going.
READS, SEARCHES, RUNS, PUSHES = "reads", "searches", "runs", "pushes"
_ALWAYS_LOADED = words("claude.md agents.md")


class Inquiry:
    """The reply, the request that it answers, and the `calls` between them, newest first."""

    def __init__(self, message: Message, evidence: Evidence) -> None:
        turn = evidence.turn
        self.message, self.history, self.calls = message, evidence.timeline, turn.calls
        self.on_record = turn.on_record
        self.informed = turn.informed or any(isinstance(step, Unseen) for step in turn.steps)
        self.request = Request(turn.request)

    @property
    def was_refused(self) -> bool:
        return any(call.status == Status.DENIED for call in self.calls)

    @property
    def saw_the_project(self) -> bool:
        return self.informed or any(map(_shows_content, self.calls))

    def untried_change(self, tried_by: set[str]) -> Change | None:
        """The turn's last change to code or to how it is built, unless it was tried since."""
        for call in self.calls:
            if tried_by & actions_of(call):
                return None
            for change in reversed(effects_of(call).changes):
                if change.matters or _alters_setup(change):
                    return None if self.informed else change
        return None

    def may_have_opened(self, file: str) -> bool:
        """Has the file's content been before the agent at any point in the session?"""
        parts = [part for part in file.lower().replace("\\", "/").split("/") if part.strip(".~")]
        return parts[-1] in _ALWAYS_LOADED or any(_shows(step, parts) for step in self.history)

    def may_have_searched(self, symbols: list[str]) -> bool:
        """In this turn for anything, or earlier for one of these symbols."""
        if self.informed or any(SEARCHES in actions_of(call) for call in self.calls):
            return True
        return bool(symbols) and any(_searches_for(step, symbols) for step in self.history)


def actions_of(call: Call) -> set[str]:
    effects = effects_of(call)
    pushes = any(event.kind == Kind.PUSH for event in effects.git)
    done = {
        READS: effects.reads,
        SEARCHES: effects.searches,
        RUNS: effects.executes,
        PUSHES: pushes,
    }
    return {action for action, holds in done.items() if holds}


def _alters_setup(change: Change) -> bool:
    if change.how not in (How.EDITED, How.WRITTEN) or paths.is_scratch(change.path, change.cwd):
        return False
    return paths.is_setup_file(change.path) and not paths.is_documentation(change.path)


def _shows_content(call: Call) -> bool:
    return bool(actions_of(call) or effects_of(call).changes)


def _shows(step: Step, parts: list[str]) -> bool:
    if isinstance(step, (Gap, Unseen)):
        return True
    if isinstance(step, Prompt):
        return any(_names(word, parts) for word in step.text.split() if word[0] == "@")
    if isinstance(step, (Summary, Notice)):
        return _names(step.text, parts)
    if not isinstance(step, Call) or not _shows_content(step):
        return False
    if step.purpose in (Purpose.READ, Purpose.EDIT):
        return _names(step.path, parts)
    asked = f"{step.cwd} {step.command or step.asked}"
    if _names(asked, parts):
        return True
    return _names(f"{asked} {step.output}", parts) and _has_lines(step, parts)


def _has_lines(call: Call, parts: list[str]) -> bool:
    """A search or a diff shows a file's lines, and another agent reports on them."""
    output = call.output.lower()
    return (
        call.purpose not in (Purpose.SHELL, Purpose.SEARCH)
        or f"{parts[-1]}:" in output
        or "@@" in output
    )


def _names(text: str, parts: list[str]) -> bool:
    lowered = text.lower()
    return all(part in lowered for part in reversed(parts))


def _searches_for(step: Step, symbols: list[str]) -> bool:
    if not isinstance(step, Call):
        return isinstance(step, (Gap, Summary))
    asked = step.asked.lower()
    return any(symbol.lower() in asked for symbol in symbols) and SEARCHES in actions_of(step)
