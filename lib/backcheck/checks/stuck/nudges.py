"""When a loop is worth a word, and how firmly to say it."""

from __future__ import annotations

from itertools import dropwhile

from backcheck.calls.effects import effects_of
from backcheck.checks.stuck import sameness
from backcheck.checks.stuck.loops import LONGEST, Loop, loop_at, source_of
from backcheck.checks.stuck.tries import seconds
from backcheck.core import paths
from backcheck.core.enums import Check, Purpose, Remark, Status
from backcheck.core.model import Call, Finding, History, Prompt, this_turn
from backcheck.core.patterns import lazy
from backcheck.core.quoting import code, file_name, quoted

# Tries past the threshold at which levels 1, 2 and 3 come. A nudge arrives with its call's
# result, so the very next try is already one made against advice.
_LEVELS = (0, 1, 3)
_LEVELS_WHEN_HOPELESS = (0, 1, 2)  # no luck or delay can make a rejected edit apply
_THEN_EVERY = 5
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
_FRAMES = (
    "{}",
    "You are going in circles. {} Say what you have learned, then take a different approach.",
    "Stop repeating this. {} If you see no other way, tell the user what is blocking you.",
)

_ON_REQUEST = ("same-failure", "same-result", "same-error")
_ASKS_FOR_REPEATS = lazy(
    r"\b(?:(?:\d{1,4}|three|four|five|six|ten|twenty|few|several|multiple|many) (?:\w{1,12} )?"
    r"(?:times|runs)\b|flak[ey]|flakiness|intermittent|repeatedly|in a loop"
    r"|keep (?:re-?)?(?:try|runn|poll|check)ing|(?:re-?try|re-?run|repeat|poll)\b.{0,60}\buntil"
    r"|every (?:\w{1,6} )?(?:second|minute))"
)


def nudge(loop: Loop, history: History, threshold: int) -> Finding | None:
    level = _level(loop, threshold)
    if not level or _follows_another(loop, history) or _was_asked_for(loop, history):
        return None
    denied = loop.earlier[0].call.status == Status.DENIED
    remedy = _FRAMES[level - 1].format(_WHEN_DENIED if denied else _REMEDIES[loop.rule])
    return Finding(Check.STUCK, loop.rule, _name(loop.call), _evidence(loop), remedy)


def _level(loop: Loop, threshold: int) -> int:
    """1 to 3, or 0 for a try that passes without a word."""
    levels = _LEVELS_WHEN_HOPELESS if loop.rule == "failed-edit" else _LEVELS
    past = loop.tries - threshold - (loop.rule == "same-error")
    if past in levels:
        return levels.index(past) + 1
    again = levels[-1] < past < LONGEST and (past - levels[-1]) % _THEN_EVERY == 0
    return len(levels) if again else 0


def _follows_another(loop: Loop, history: History) -> bool:
    """When several calls go round together, one speaks for all: the first that goes wrong."""
    for other in loop.earlier[0].since:
        rival = loop_at(other, _before(other, history), max(2, loop.tries - 1))
        if rival and _standing(rival) >= _standing(loop):
            return True
    return False


def _before(call: Call, history: History) -> History:
    return History(dropwhile(lambda step: step is not call, history))


def _standing(loop: Loop) -> tuple[bool, int]:
    return loop.rule != "same-result", loop.tries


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
            f"and the last took {seconds(earlier[0])} s and {outcome}"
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
    verb = "returned" if call.status == Status.OK else "failed with"
    return f"{verb} {quoted(text, _QUOTED_CHARS)}" if text.strip() else f"{verb} no output"


def _name(call: Call) -> str:
    if call.command:
        first = sameness.spelling(call).commands[:1]  # a long `cd` would crowd out the command
        start = call.command.find(first[0].text) if first and len(call.command) > _LONG else 0
        return code(call.command[max(0, start) :])
    path = paths.relative(call.path, call.cwd)
    subject = call.target or (path if len(path) < 80 else paths.name(path)) or call.task
    return " ".join(file_name(part) for part in (call.name, subject) if part)
