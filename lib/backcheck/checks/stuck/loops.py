"""The rules: each says whether a call is one more turn of a loop."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice, takewhile

from backcheck.calls import programs
from backcheck.calls.changes import How
from backcheck.calls.effects import effects_of
from backcheck.checks.stuck import sameness
from backcheck.checks.stuck.sameness import same_call, same_operation, same_source
from backcheck.checks.stuck.tries import (
    REACH,
    SLOW_SECONDS,
    Try,
    calls_before,
    edited,
    seconds,
    tries_of,
    undoes,
)
from backcheck.core import paths
from backcheck.core.enums import Purpose, Remark, Status
from backcheck.core.model import Call, History
from backcheck.core.patterns import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    T = TypeVar("T")

LONGEST = 25  # tries past the threshold that are still counted
ASIDE = 2  # new calls between two looks, beyond which the second is part of other work
_MEASURING = words("time date hyperfine bench benchmark")


class Loop:
    """`call` is about to run, and `earlier` are the tries that it repeats, newest first."""

    def __init__(self, rule: str, call: Call, earlier: list[Try]) -> None:
        self.rule, self.call, self.earlier = rule, call, earlier

    @property
    def tries(self) -> int:
        return len(self.earlier) + 1


def loop_at(call: Call, history: History, threshold: int) -> Loop | None:
    """The loop of which this call is try number `threshold`, or a later one."""
    for rule in (_idle, _flip_flop, _repeat, _same_error, _refilter):
        loop = rule(call, history, threshold)
        if loop and loop.tries >= threshold:
            return loop
    return None


def source_of(call: Call) -> str:
    """The command whose output a line only filters; empty if the line goes on to do more."""
    spelling = sameness.spelling(call)
    source, filters = spelling.commands[: spelling.pipe], spelling.commands[spelling.pipe :]
    only_filtered = all(c.before == "|" and programs.looks(c) for c in filters)
    if not (source and only_filtered) or effects_of(call).attempts:
        return ""
    return " ".join(source[-1].text.replace("2>&1", "").split())


def _idle(call: Call, history: History, threshold: int) -> Loop | None:
    """Call after call does nothing, as when an agent marks time with `true` or `echo step 7`."""
    if call.purpose != Purpose.SHELL or not sameness.both_idle(call, call):
        return None
    tries = islice(tries_of(call, history, sameness.both_idle), threshold + LONGEST)
    return Loop("idle", call, list(takewhile(lambda one: not one.since, tries)))


def _flip_flop(call: Call, history: History, threshold: int) -> Loop | None:
    """An edit is made again, having been undone each time before, and nothing else was edited."""
    if call.purpose != Purpose.EDIT:
        return None
    swings = _swings(call, history, threshold)
    if not (swings and undoes(call, swings[0])):
        return None
    made = [edit for edit in swings if edit.edits == call.edits]
    tries = islice(tries_of(call, history, same_call), len(made))
    return Loop("flip-flop", call, [one for one in tries if one.call in made])


def _repeat(call: Call, history: History, threshold: int) -> Loop | None:
    """The same call has had the same result each time, with nothing changed."""
    tries = _streak(call, history, threshold, same_call, sameness.same_result)
    if not tries or _measures(call):
        return None
    last = tries[0].call
    if sameness.went_wrong(last):
        rule = "failed-edit" if call.purpose == Purpose.EDIT else "same-failure"
    elif _is_a_question(last):
        rule, tries = "same-result", _while(tries, lambda one: len(_new(one, tries)) <= ASIDE)
    else:
        return None
    swung = any(undoes(a, b) for a, b in _pairs([c for t in tries for c in t.since if edited(c)]))
    return Loop("flip-flop" if swung else rule, call, tries)


def _same_error(call: Call, history: History, threshold: int) -> Loop | None:
    """The arguments keep changing and the error does not. A variation earns one more try."""
    tries = _streak(call, history, threshold + 1, same_operation, _same_complaint)
    if call.purpose == Purpose.EDIT:  # after another look at the file, new text is no blind guess
        tries = _while(tries, lambda one: not any(_is_about(call.path, c) for c in one.since))
    # Calls that were sent together are one try, since none had seen another's error.
    tries = [one for one, older in _pairs(tries) if one.call.time >= older.call.ended] + tries[-1:]
    if len(tries) < threshold or _heeds(call, tries[0].call):
        return None
    if not sameness.went_wrong(tries[0].call):
        return None
    return Loop("same-error", call, tries)


def _refilter(call: Call, history: History, threshold: int) -> Loop | None:
    """A slow command is run again, with nothing changed, only to filter its output another way."""
    if "|" not in call.command:
        return None
    tries = _streak(call, history, threshold, same_source, _both_slow)
    # A look that seems slow was most likely waiting for the user's permission.
    if not tries or _measures(call) or effects_of(call).only_looks:
        return None
    source = source_of(call)
    # The very same line again is after a second result, not another view of the first.
    later = dict(zip(tries, [call, *(one.call for one in tries)]))
    tries = _while(tries, lambda one: one.call.command != later[one].command)
    tries = _while(tries, lambda one: source_of(one.call) == source)
    return Loop("refilter", call, tries) if source else None


def _streak(
    call: Call,
    history: History,
    threshold: int,
    alike: Callable[[Call, Call], bool],
    agree: Callable[[Call, Call], bool],
) -> list[Try]:
    """The latest tries that are `alike` and whose results `agree`, with no wait or change between.

    Cheap tests come first, so that the shell is parsed only for what is probably a loop.
    """
    found = tries_of(call, history, alike)
    tries = list(islice(found, threshold - 1))
    if len(tries) < threshold - 1 or effects_of(call).waits:
        return []
    swings = _swings(call, history, threshold)
    if len(swings) < 3:  # one experiment, taken back, is ordinary work
        swings = []
    if any(edited(c) and c not in swings for one in tries for c in _new(one, tries)):
        return []
    if not all(agree(a.call, b.call) for a, b in _pairs(tries) or [(tries[0], tries[0])]):
        return []
    for older in islice(found, LONGEST):
        if not agree(tries[-1].call, older.call):
            break
        tries.append(older)
    return _while(tries, lambda one: _stood_still(one, tries, swings))


def _stood_still(one: Try, tries: list[Try], swings: list[Call]) -> bool:
    if any(effects_of(c).waits for c in [one.call, *one.since]):
        return False
    if one.call.remark == Remark.READ_FIRST and one.since:
        return False
    return all(c in swings or _rejected(c) or effects_of(c).only_looks for c in _new(one, tries))


def _new(one: Try, tries: list[Try]) -> list[Call]:
    """The calls after a try, less those that go round with it: same call, same result."""
    index = tries.index(one)
    around = [c for t in tries[max(0, index - 1) : index + 2] if t is not one for c in t.since]
    return [
        call
        for call in one.since
        if not any(same_call(call, c) and sameness.same_result(call, c) for c in around)
    ]


def _swings(call: Call, history: History, threshold: int) -> list[Call]:
    """The latest edits, as far as they go back and forth between two texts."""
    swings: list[Call] = []
    others = 0
    for earlier in calls_before(call, history):
        others = 0 if edited(earlier) else others + 1
        if others > REACH or len(swings) > 2 * (threshold + LONGEST):
            break
        if edited(earlier):
            strays = len(swings) > 1 and earlier.edits != swings[-2].edits
            if strays or (swings and not undoes(swings[-1], earlier)):
                break
            swings.append(earlier)
    return swings


def _is_a_question(call: Call) -> bool:
    """An action that works may be wanted many times over, as a key press is. An answer is not."""
    if call.purpose == Purpose.EDIT or effects_of(call).only_looks:
        return True
    effects = effects_of(call)
    if call.purpose != Purpose.SHELL or any(c.how != How.WRITTEN for c in effects.attempts):
        return False  # an append, unlike the same text into the same file, does add to it
    only_writes = effects.attempts and not effects.executes
    return bool(call.output or effects.intends or only_writes)  # a build's silence is an answer


def _heeds(call: Call, failed: Call) -> bool:
    """Does it bring in a word that the error held, such as the option that it asked for?"""
    said = (word for command in effects_of(call).commands for word in command.words)
    return any(len(w) > 2 and w in failed.output and w not in failed.command for w in said)


def _is_about(path: str, call: Call) -> bool:
    return call.path == path or paths.name(path) in call.command


def _measures(call: Call) -> bool:
    """Is a time the very thing that the call is after?"""
    return not _MEASURING.isdisjoint(effects_of(call).words)


def _same_complaint(call: Call, earlier: Call) -> bool:
    if not all(c.status == Status.ERROR and c.output.strip() for c in (call, earlier)):
        return False
    if call.purpose != Purpose.EDIT:  # to the letter, since an id in it may be the argument
        return call.output == earlier.output
    # An unread file fails a whole batch of edits at once. Later lines echo the text sought.
    first_lines = {c.output.partition("\n")[0] for c in (call, earlier)}
    return len(first_lines) == 1 and call.remark != Remark.READ_FIRST


def _both_slow(call: Call, earlier: Call) -> bool:
    return min(seconds(call), seconds(earlier)) >= SLOW_SECONDS


def _rejected(call: Call) -> bool:
    return call.purpose == Purpose.EDIT and call.status == Status.ERROR


def _pairs(items: list[T]) -> list[tuple[T, T]]:
    return list(zip(items, items[1:]))


def _while(tries: list[Try], holds: Callable[[Try], bool]) -> list[Try]:
    return list(takewhile(holds, tries))
