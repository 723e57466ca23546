"""What a call came to: whether it failed, whether that is news, and how long it took."""

from __future__ import annotations

from backcheck.calls.effects import effects_of
from backcheck.core.enums import Purpose, Remark, Status
from backcheck.core.model import Call, per_step
from backcheck.core.patterns import lazy
from backcheck.core.quoting import inert

_TIME = lazy(
    r"\d{1,4}[:_]\d\d[:_]\d\d(?:[.,_]\d{1,9})?|\b\d{1,9}(?:\.\d{1,9})? ?(?:[mµn]?s|m|sec\w{0,4})\b"
    r"|(?<=\dm)\d[\d.]{0,9}s"
)
_ID = lazy(
    r"\b(?:0x)?(?=[a-f-]{0,8}\d)[\da-f][\da-f-]{6,63}\b"  # an address, a hash or a UUID
    r"|(?i:(?:pid|seed)[ :=]{1,2}|node:)\d{1,9}"
    r"|/(?:tmp\.?\w{6,10}|pytest-\d{1,9})\b"  # a temporary folder
)
_COLOUR = lazy(r"\x1b\[[\d;]{0,20}m")
_FAILURES = ("Error:", "error:", "error[", "ERROR", "npm error", "FAIL", "fatal:", "panic:")


def failed(call: Call) -> bool:
    """A pipe hides the exit status, so the output of a piped command counts too."""
    if call.status in (Status.ERROR, Status.DENIED, Status.TIMEOUT):
        return True
    marked = "|" in call.command and any(mark in call.output for mark in _FAILURES)
    return marked and not effects_of(call).only_looks


def same_result(call: Call, earlier: Call) -> bool:
    """Times never count as a difference, nor do the ids in a failure. Counts do."""
    if not (_is_known(call) and _is_known(earlier)):
        return False
    if call.remark == Remark.UNCHANGED:
        return earlier.status == Status.OK
    if call.output == earlier.output:
        return bool(call.output) or call.exit_code == earlier.exit_code
    same_length = call.output.count("\n") == earlier.output.count("\n")
    return same_length and _masked(call) == _masked(earlier)


def seconds(call: Call) -> int:
    """How long a finished run took: by the clock, or by its own closing lines."""
    if call.status not in (Status.OK, Status.ERROR):
        return 0
    taken = max(0, int(call.ended) - int(call.time)) if call.time else 0
    _, within, rest = call.output[-200:].rpartition(" in ")  # "in 61.50s", "in 9m 12s"
    minutes, _, said = rest.partition("s")[0].rpartition("m ")
    if within and "s" in rest and f"{minutes}{said}".replace(".", "", 1).isdecimal():
        taken = max(taken, int(float(minutes or 0) * 60 + float(said or 0)))
    return taken


def gist(calls: list[Call]) -> str:
    """The words of a repeated result that are most worth quoting."""
    call = next((c for c in calls if c.remark != Remark.UNCHANGED), calls[0])
    text = _COLOUR().sub("", call.output) if "\x1b" in call.output else call.output
    if failed(call) and len(text) > 160:
        telling = (line for line in text.split("\n") if any(mark in line for mark in _FAILURES))
        text = next((line for line in telling if not line.startswith("==")), text)
    return inert(text)


def _is_known(call: Call) -> bool:
    """An image comes back as no text, and the lost part of a long output may be what is new."""
    if call.status == Status.PENDING or (call.cut and call.status == Status.OK):
        return False
    return bool(call.output) or call.purpose == Purpose.SHELL


@per_step
def _masked(call: Call) -> str:
    text = _TIME().sub("#", call.output.replace(call.task, "") if call.task else call.output)
    return _ID().sub("#", text) if failed(call) else text
