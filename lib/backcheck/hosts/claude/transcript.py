"""A transcript read backwards, only as far as the question needs."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator

from backcheck.core import limits
from backcheck.core.enums import Purpose, Status
from backcheck.core.model import (
    Call,
    Gap,
    History,
    Notice,
    Prompt,
    Reply,
    Step,
    opens_turn,
    seconds_at,
)
from backcheck.hosts.claude import calls, rows, subagent_transcript, subagents_folder
from backcheck.hosts.fields import parse_row, stamp_at, text_at
from backcheck.hosts.tools import gap_for
from backcheck.store import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.hosts.fields import Json

RESTARTED = "rewound to the start"
_REPORT_SECONDS = 5  # from a subagent's last row to its report
_TYPED = b'{"type":"'
_CONVERSATION = tuple(_TYPED + kind for kind in (b"user", b"assistant", b"attachment", b"system"))


def read(
    path: str,
    *,
    subagent: bool = False,
    planning: bool = False,
    on_gap: Callable[[str], None] | None = None,
) -> History:
    """The history at the end of the file. What cannot be read becomes a Gap.

    `planning` is the host's word that it is in plan mode now, which the file may not show.
    """

    def steps() -> Iterator[Step]:
        try:
            lines = files.lines_backward(path, limits.TRANSCRIPT_BYTES)
            paired = _paired(_live_steps(lines, subagent=subagent), path)
            yield from _amended(paired, [rows.Amendment(planning=True)] if planning else [])
        except OSError as error:
            yield gap_for(error, on_gap)

    return History(steps())


def link_subagent(step: Step, path: str) -> None:
    """Point the call that started a subagent, or the notice that it ended, at its record."""
    started = isinstance(step, Call) and step.purpose == Purpose.AGENT
    ended = isinstance(step, Notice) and "<summary>Agent " in step.text
    if (started or ended) and isinstance(step, (Call, Notice)) and step.task:
        record = subagent_transcript(path, step.task)
        step.delegate = lambda: read(record, subagent=True)


def forked_command(output: rows.LocalOutput, path: str) -> Call | None:
    """A skill that the user ran in a subagent leaves no call, and only its time names the file."""
    try:
        names = os.listdir(folder := subagents_folder(path))
        for stem in (name[: -len(".meta.json")] for name in names if name.endswith(".meta.json")):
            record = os.path.join(folder, stem)
            if b'"isWholeTurn":true' not in files.read_tail(f"{record}.meta.json", 4096):
                continue
            lines = files.lines_backward(f"{record}.jsonl", limits.TRANSCRIPT_BYTES)
            ended = next(filter(None, (stamp_at(parse_row(line) or {}) for line in lines)), "")
            if 0 <= output.time - seconds_at(ended) < _REPORT_SECONDS:
                call = Call(Purpose.AGENT, "Skill", output.uuid)
                call.uuid, call.cwd, call.line = output.uuid, output.cwd, output.line
                call.stamp = call.end_stamp = output.stamp
                call.task, call.by_user = stem.removeprefix("agent-"), True
                call.status, call.output = Status.OK, output.text
                link_subagent(call, path)
                return call
    except OSError:
        pass
    return None


def orphan(result: rows.ToolResult) -> Call:
    """A result whose call was lost to a torn line. Its output is still evidence."""
    call = Call(Purpose.OTHER, call_id=result.call_id)
    call.line = result.line
    rows.place(call, result.row)
    calls.finish_call(call, result.block, result.row)
    return call


def conversation_row(line: bytes) -> Json | None:
    """None for bookkeeping, some of which is large and not worth parsing."""
    if line.startswith(_TYPED) and not line.startswith(_CONVERSATION):
        return None
    row = parse_row(line)
    return row if row and ("uuid" in row or "message" in row) else None


def may_rewind(row: Json, steps: list[Step]) -> bool:
    """Only the user's input starts a new branch. Results fork too, but among parallel calls."""
    return row.get("type") == "user" and not (steps and isinstance(steps[0], rows.ToolResult))


def _paired(steps: Iterator[Step], path: str) -> Iterator[Step]:
    """Results come first when reading backwards, and in any order among parallel calls.

    Steps are held while any result lacks its call, so that an orphan keeps its place.
    """
    results: dict[str, rows.ToolResult] = {}
    rewrites: dict[str, str] = {}
    held: list[Step] = []
    for step in steps:
        if isinstance(step, rows.ToolResult):
            results[step.call_id] = step
        elif isinstance(step, Call):
            if step.id in rewrites:
                calls.rewrite(step, rewrites.pop(step.id))
            if result := results.pop(step.id, None):
                calls.finish_call(step, result.block, result.row)
                link_subagent(step, path)
        elif isinstance(step, rows.HookCommand):
            rewrites.setdefault(step.call_id, step.text)
            continue
        elif isinstance(step, rows.LocalOutput):
            held += filter(None, [forked_command(step, path)])
            continue
        elif isinstance(step, Notice):
            link_subagent(step, path)
        elif isinstance(step, Reply):
            results.pop(step.report, None)
        held.append(step)
        if not results or opens_turn(step):
            yield from _released(held, results)
    yield from _released(held, results)


def _amended(steps: Iterator[Step], amendments: list[rows.Amendment]) -> Iterator[Step]:
    """What amends a prompt follows it, and so is met first."""
    for step in steps:
        if isinstance(step, rows.Amendment):
            amendments.append(step)
            continue
        if isinstance(step, Call):
            amendments += filter(None, [rows.change_of_mode(step)])
        elif isinstance(step, Prompt) and opens_turn(step):
            while amendments:
                amendments.pop().apply(step)
        yield step


def _released(held: list[Step], orphans: dict[str, rows.ToolResult]) -> list[Step]:
    kept = (s for s in held if not isinstance(s, rows.ToolResult) or orphans.get(s.call_id) is s)
    steps = [orphan(step) if isinstance(step, rows.ToolResult) else step for step in kept]
    held.clear()
    orphans.clear()
    return steps


def _live_steps(lines: Iterator[bytes], *, subagent: bool) -> Iterator[Step]:
    """Steps, newest first, less the branches that a rewind abandoned."""
    held: list[bytes] = []  # lines read ahead, to be played next; the next one is last
    at_root = False
    while (line := held.pop() if held else next(lines, None)) is not None:
        row = _own_row(line, subagent=subagent)
        if row is None:
            continue
        parent = text_at(row, "parentUuid")
        if at_root and parent:
            yield Gap(RESTARTED)
            return
        steps = rows.steps_of(row)
        yield from reversed(steps)
        at_root = not parent and any(map(opens_turn, steps))
        if parent and may_rewind(row, steps):
            _skip_abandoned(parent, lines, held)


def _skip_abandoned(parent: str, lines: Iterator[bytes], held: list[bytes]) -> None:
    """Drop what lies between a row and its parent, if a turn starts there."""
    needle = parent.encode("utf-8", "replace")
    passed: list[bytes] = []
    room = limits.REWIND_BYTES
    while (line := held.pop() if held else next(lines, None)) is not None:
        if needle in line and (parse_row(line) or {}).get("uuid") == parent:
            if any(map(_holds_prompt, passed)):
                passed.clear()
            passed.append(line)
            break
        passed.append(line)
        if (room := room - len(line)) < 0:
            raise files.TooLargeError("the parent row is too far back")
    held.extend(reversed(passed))


def _holds_prompt(line: bytes) -> bool:
    row = _own_row(line, subagent=False)
    return row is not None and any(map(opens_turn, rows.steps_of(row)))


def _own_row(line: bytes, *, subagent: bool) -> Json | None:
    # Old versions wrote subagents' rows into the parent's file.
    row = conversation_row(line)
    return row if row and (subagent or not row.get("isSidechain")) else None
