"""A transcript read forwards."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.core import limits
from backcheck.core.model import Call, Gap, Notice, Prompt, Reply, Step, opens_turn
from backcheck.hosts import replay, tools
from backcheck.hosts.claude import calls, is_subagent_transcript, rows, transcript
from backcheck.hosts.fields import text_at
from backcheck.store import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.hosts.fields import Json


class Replay(replay.Replay):
    """`steps` is the live branch: a rewind drops what it abandons."""

    def __init__(self, path: str) -> None:
        super().__init__(self._joined(), subagent=is_subagent_transcript(path))
        self.path = path
        self._after: dict[str, int] = {}  # row id -> how many steps there were after that row
        self._chained = False  # the previous row had a parent

    def numbered_rows(self) -> Iterator[tuple[int, Json | None]]:
        """The rows of the conversation by line, with None for one that is too long to read."""
        lines = files.lines_forward(self.path, limits.TRANSCRIPT_BYTES)
        for number, line in enumerate(lines, 1):
            if line is None:
                yield number, None
            elif row := transcript.conversation_row(line):
                yield number, row

    def link(self, step: Call | Notice) -> None:
        transcript.link_subagent(step, self.path)

    def _joined(self) -> Iterator[Step | None]:
        prompt = Prompt("")
        open_calls: dict[str, Call] = {}
        reports: set[str] = set()  # hand-back calls, which are replies to us
        for step in self._read():
            if isinstance(step, rows.ToolResult):
                if step.call_id not in reports:
                    yield None
                    self._join(step, open_calls.pop(step.call_id, None), prompt)
                continue
            if isinstance(step, Call):
                open_calls[step.id] = step
            elif isinstance(step, Reply):
                reports.update(filter(None, [step.report]))
            elif isinstance(step, Notice):
                self.link(step)
            elif isinstance(step, Prompt):
                prompt = step if opens_turn(step) else prompt
            elif isinstance(step, rows.Amendment):
                step.apply(prompt)
                continue
            elif isinstance(step, rows.HookCommand):
                if step.call_id in open_calls:
                    calls.rewrite(open_calls[step.call_id], step.text)
                continue
            elif isinstance(step, rows.LocalOutput):
                yield from filter(None, [transcript.forked_command(step, self.path)])
                continue
            yield step

    def _join(self, result: rows.ToolResult, call: Call | None, prompt: Prompt) -> None:
        if call is None:
            self.steps.append(transcript.orphan(result))
            return
        calls.finish_call(call, result.block, result.row)
        self.link(call)
        if change := rows.change_of_mode(call):
            change.apply(prompt)

    def _read(self) -> Iterator[Step]:
        for number, row in self.numbered_rows():
            if row is None:
                yield Gap(tools.TOO_LONG)
                continue
            if row.get("isSidechain") and not self.subagent:
                if self._after:
                    continue  # old versions wrote subagents' rows into the parent's file
                self.subagent = True
            steps = rows.steps_of(row, number)
            if transcript.may_rewind(row, steps):
                self._rewind(text_at(row, "parentUuid"), steps)
            yield from steps
            self._chained = bool(row.get("parentUuid"))
            self._after[text_at(row, "uuid")] = len(self.steps)

    def _rewind(self, parent: str, steps: list[Step]) -> None:
        # A new list, since a reply that is still waiting holds a view of the old one.
        if not parent:
            if self._chained and any(map(opens_turn, steps)):
                self.steps = [Gap(transcript.RESTARTED)]
        elif parent in self._after:
            kept = self._after[parent]
            if any(map(opens_turn, self.steps[kept:])):
                self.steps = self.steps[:kept]
