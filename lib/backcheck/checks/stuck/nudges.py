"""When a loop is worth a word, and what to say."""

from __future__ import annotations

from itertools import dropwhile, islice, takewhile

from backcheck.calls.effects import effects_of
from backcheck.checks.stuck import sameness
from backcheck.checks.stuck.loops import Loop, loop_at, source_of
from backcheck.checks.stuck.tries import calls_before, edited, same_aim, seconds
from backcheck.core import paths
from backcheck.core.enums import Check, Purpose, Remark, Status
from backcheck.core.model import (
    PREFIX,
    Call,
    Feedback,
    Finding,
    History,
    Notice,
    Prompt,
    per_step,
    this_turn,
)
from backcheck.core.patterns import lazy
from backcheck.core.quoting import code, file_name, quoted

_REMEMBERED = 100  # calls among which a loop that starts again is still the same loop
# Tries past the threshold at which a nudge may come. They thin out, in case one is lost.
_DUE = (0, 1, 2, 3, 8, 13, 18, 23)
_OPENING = f"{PREFIX}this is "
_QUOTED_CHARS = 160
_LONG = 100

_REMEDIES = {
    "same-failure": "Find the cause and change something first. If you are waiting, pause "
    "between tries.",
    "same-result": "Use the result that you have. If you are waiting for it to change, pause "
    "between looks.",
    "failed-edit": "Read the file, and build the edit from its text exactly as it stands.",
    "flip-flop": "Neither version settles it. Work out what both get wrong before you edit again.",
    "same-error": "Act on what the error says, instead of varying the call.",
    "refilter": "Save its output to a file once, and search the file.",
    "idle": "Do the next real step. If you are waiting for a background task, end your turn or "
    "wait for it with one call.",
}
_WHEN_DENIED = "It is not permitted. Do without it, or tell the user what you need it for."
# A nudge arrives with its call's result, so the very next try is one made against advice.
_FRAMES = (
    "{}",
    "You are going in circles. {} If you see no other way, tell the user what is blocking you.",
)

_ON_REQUEST = ("same-failure", "same-result", "same-error")
_ASKS_FOR_REPEATS = lazy(
    r"\b(?:(?:\d{1,4}|three|four|five|six|ten|twenty|few|several|multiple|many) (?:\w{1,12} )?"
    r"(?:times|runs)\b|flak[ey]|flakiness|intermittent|repeatedly|in a loop"
    r"|keep (?:re-?)?(?:try|runn|poll|check)ing|(?:re-?try|re-?run|repeat|poll)\b.{0,60}\buntil"
    r"|every (?:\w{1,6} )?(?:second|minute))"
)


def nudge(loop: Loop, history: History, threshold: int) -> Finding | None:
    """A loop draws two nudges at most, and one in a round, however many calls go round."""
    first = threshold + 1 if loop.rule == "same-error" else threshold
    if loop.tries - first not in _DUE or _was_asked_for(loop, history):
        return None
    nudged = _nudged(loop, history)
    this_round = loop.earlier[0].since
    before = len(nudged) if loop.call.nudges_on_record else loop.tries - first
    if before >= len(_FRAMES) or any(
        _speaks_for(loop, c, history) or c in nudged for c in this_round
    ):
        return None
    denied = loop.earlier[0].call.status == Status.DENIED
    remedy = _FRAMES[before].format(_WHEN_DENIED if denied else _REMEDIES[loop.rule])
    _nudged_repeats(loop.earlier[0].call).append(loop.call)
    return Finding(Check.STUCK, loop.rule, _name(loop.call), _evidence(loop), remedy)


def _nudged(loop: Loop, history: History) -> list[Call]:
    """The calls that drew a nudge in this loop, or in an earlier bout of it with no edit since."""
    inside = [call for one in loop.earlier for call in (one.call, *one.since)]
    # A notice restarts the count of tries, but the agent has still been told.
    steps = (step for step in history if not isinstance(step, Notice))
    recent = islice(calls_before(loop.call, steps), _REMEMBERED)
    bouts = takewhile(lambda call: call in inside or not edited(call), recent)
    calls = [call for call in bouts if call in inside or same_aim(loop.call, call)]
    on_record = _recorded_nudges(history, calls[-1])
    replayed = [repeat for call in calls for repeat in _nudged_repeats(call)]
    return [call for call in calls if call in on_record or call in replayed]


@per_step
def _nudged_repeats(_try: Call) -> list[Call]:
    """Kept with a finished try, as `audit` replays sessions that have no nudge on record."""
    return []


def _recorded_nudges(history: History, oldest: Call) -> list[Call]:
    """The calls that a nudge follows. Of a batch, that may be a later one than drew it."""
    found: list[Call] = []
    heard = 0
    for step in history:
        if isinstance(step, Feedback) and _OPENING in step.text:
            heard += 1
        elif isinstance(step, Call) and heard > len(found):
            found.append(step)
        if step is oldest:
            break
    return found


def _speaks_for(loop: Loop, other: Call, history: History) -> bool:
    """Does a call that goes round with it fail where it only answers, or lead the same batch?"""
    is_answer, in_batch = loop.rule == "same-result", other.status == Status.PENDING
    if not (is_answer or in_batch):
        return False
    rival = loop_at(other, _before(other, history), max(2, loop.tries - 1))
    return rival is not None and (in_batch or rival.rule != "same-result")


def _before(call: Call, history: History) -> History:
    return History(dropwhile(lambda step: step is not call, history))


def _was_asked_for(loop: Loop, history: History) -> bool:
    prompts = (step.text.lower() for step in this_turn(history) if isinstance(step, Prompt))
    return loop.rule in _ON_REQUEST and any(map(_ASKS_FOR_REPEATS().search, prompts))


def _evidence(loop: Loop) -> str:
    call, earlier = loop.call, [one.call for one in loop.earlier]
    name, count = _name(call), len(earlier)
    before = "the one before" if count == 1 else f"the {count} before"
    if loop.rule == "flip-flop" and call.purpose == Purpose.EDIT:
        old, new = call.edits[call.path][0]
        text = code(new or old or "", 60)
        return f"this is try {loop.tries} of {name} ({text}), and you undid {before}"
    if loop.rule == "idle":
        return f"this is try {loop.tries} in a row of a call that does nothing ({name})"
    outcome = _outcome(earlier)
    if loop.rule == "refilter":
        return (
            f"this is run {loop.tries} of {code(source_of(call))} with only the filter changed, "
            f"and the last {outcome} after {seconds(earlier[0])} s"
        )
    if loop.rule == "same-error":
        return f"this is try {loop.tries} at {name}, and whatever the arguments, {before} {outcome}"
    meanwhile = "one edit made and undone" if loop.rule == "flip-flop" else "nothing changed"
    return f"this is try {loop.tries} of {name} with {meanwhile}, and {before} {outcome}"


def _outcome(earlier: list[Call]) -> str:
    """What the tries came to, in those of their words that are most worth quoting."""
    call = next((c for c in earlier if c.remark != Remark.UNCHANGED), earlier[0])
    effects, text = effects_of(call), call.output
    if effects.failed and len(text) > _QUOTED_CHARS:
        text = effects.complaint or text
    answered = call.status == Status.OK or not sameness.went_wrong(call)
    verb = "returned" if answered else "failed with"
    return f"{verb} {quoted(text, _QUOTED_CHARS)}" if text.strip() else f"{verb} no output"


def _name(call: Call) -> str:
    if call.command:
        first = sameness.spelling(call).commands[:1]  # a long `cd` would crowd out the command
        start = call.command.find(first[0].text) if first and len(call.command) > _LONG else 0
        return code(call.command[max(0, start) :])
    path = paths.relative(call.path, call.cwd)
    subject = call.target or (path if len(path) < 80 else paths.name(path)) or call.task
    return " ".join(file_name(part) for part in (call.name, subject) if part)
