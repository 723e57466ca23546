"""What the agent has read, searched and run, and so could know."""

from __future__ import annotations

from functools import cached_property
from itertools import islice

from backcheck.calls.changes import Change, How
from backcheck.calls.effects import effects_of
from backcheck.core.enums import Kind, Purpose
from backcheck.core.model import Call, History, Notice, Prompt, Reply, Step, Summary
from backcheck.evidence.blind_spots import is_hole
from backcheck.evidence.turn import Turn

_OF_OLD_FAILURES = ("pre-existing", "already fail", "on main")
_OTHER_TREES = frozenset(("worktree", "clone", "bisect"))
_GOING_BACK = (How.SWITCHED, How.STASHED, How.RESTORED)
_BROWSERS = frozenset(("playwright", "cypress", "e2e"))


class Activity:
    def __init__(self, timeline: History, turn: Turn) -> None:
        self._timeline, self._turn = timeline, turn

    @cached_property
    def made_no_call(self) -> bool:
        """Is the whole session on record, and only talk?"""
        return not any(isinstance(step, Call) or _is_news(step) for step in self._timeline)

    @cached_property
    def looked(self) -> bool:
        """Was anything read or run in the session, or may it have been?"""
        return any(map(_observes, self._timeline))

    @cached_property
    def ran(self) -> bool:
        """Was anything run in this turn, or may it have been?"""
        return any(map(_executes, self._turn.steps))

    @cached_property
    def ran_the_app(self) -> bool:
        """Was anything run in the session that is no check, or that drives a browser?"""
        return any(map(_goes_beyond_checks, self._timeline))

    @cached_property
    def saw_old_code(self) -> bool:
        """Could any step have shown how things stood without the agent's changes?"""
        return any(map(_may_show_baseline, self._timeline))

    @property
    def tried_by_hand(self) -> bool:
        """Did this turn run a request or a script, which may be what "the tests" means?"""
        return any(effects.opaque for effects in self._turn.effects if effects.commands)

    def put_to_user(self, name: str) -> bool:
        """Did the agent name this in a question, or in the reply that the prompt answers?"""
        earlier = islice(self._timeline, len(self._turn.steps), None)
        proposal = next((step.text for step in earlier if isinstance(step, Reply)), "")
        questions = (call.asked for call in self._turn.calls if call.purpose == Purpose.ASK)
        return bool(name) and any(name in text for text in (proposal, *questions))

    def is_new_file(self, change: Change) -> bool:
        """Was source written whole, with no sign that it was there before?"""
        reads = (call for call in self._turn.calls if call.purpose == Purpose.READ)
        is_written = change.how == How.WRITTEN and not change.is_test
        return is_written and not any(call.path == change.path for call in reads)

    def unrun_change(self, *, or_unpushed: bool = False) -> Change | None:
        """The turn's last change to a file that checks read, unless something ran since."""
        for step in self._turn.steps:
            if _executes(step) or (or_unpushed and _pushes(step)):
                return None
            own = effects_of(step).changes if isinstance(step, Call) else []
            for change in reversed(own):
                if change.path and change.affects and change in self._turn.changes:
                    return change
        return None

    def was_shown(self, file: str) -> bool:
        """May the file's content have been before the agent, at any point in the session?"""
        parts = [part for part in file.lower().replace("\\", "/").split("/") if part.strip(".~")]
        if file.lower().endswith(".md") and len(parts) == 1:
            return True  # it may be one of the instruction files that a host loads unasked
        return any(_shows(step, parts) for step in self._timeline)


def _shows(step: Step, parts: list[str]) -> bool:
    """Does a step show the file whose path has these parts?"""

    def names(text: str) -> bool:
        return all(map(text.lower().__contains__, reversed(parts)))

    if isinstance(step, Prompt):
        return any(map(names, (*step.attached, *(w for w in step.text.split() if w[0] == "@"))))
    if not isinstance(step, Call):
        return is_hole(step) or (_is_news(step) and names(step.text))
    if step.purpose in (Purpose.READ, Purpose.EDIT):
        return any(map(names, (step.path, *step.edits)))
    asked, output = f"{step.cwd} {step.asked}", step.output.lower()
    # A search or a diff shows a file's lines, where a listing only names it.
    lists = step.purpose in (Purpose.SHELL, Purpose.SEARCH)
    has_lines = not lists or f"{parts[-1]}:" in output or "@@" in output
    named = names(asked) or (has_lines and names(f"{asked} {output}"))
    return named and (effects_of(step).reads or bool(effects_of(step).changes))


def _is_news(step: Step) -> bool:
    return is_hole(step) or isinstance(step, (Notice, Summary))


def _executes(step: Step) -> bool:
    return effects_of(step).executes if isinstance(step, Call) else is_hole(step)


def _pushes(step: Step) -> bool:
    return isinstance(step, Call) and any(a.kind == Kind.PUSH for a in effects_of(step).actions)


def _observes(step: Step) -> bool:
    if not isinstance(step, Call):
        return _is_news(step)
    return effects_of(step).reads or (effects_of(step).only_looks and bool(step.command))


def _goes_beyond_checks(step: Step) -> bool:
    if not isinstance(step, Call):
        return is_hole(step)
    effects = effects_of(step)
    is_live = step.purpose == Purpose.WEB or bool(step.task)
    return effects.opaque or is_live or not _BROWSERS.isdisjoint(effects.words)


def _may_show_baseline(step: Step) -> bool:
    if not isinstance(step, Call):
        is_told = isinstance(step, (Prompt, Notice, Summary))
        return is_hole(step) or (
            is_told and any(map(step.text.lower().__contains__, _OF_OLD_FAILURES))
        )
    effects = effects_of(step)
    went_back = any(change.how in _GOING_BACK for change in effects.changes)
    return went_back or bool(effects.ci) or not _OTHER_TREES.isdisjoint(effects.words)
