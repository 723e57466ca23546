"""The conversations that Cortex Code has kept: `ID.history.jsonl`, with its facts in `ID.json`."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from backcheck.core import limits
from backcheck.core.enums import Purpose, Status
from backcheck.core.model import Call, History, Interrupt, Prompt
from backcheck.hosts import tools
from backcheck.hosts.fields import (
    content_text,
    first_text,
    folder_of,
    integer_at,
    object_at,
    objects_at,
    parse_row,
    text_at,
)
from backcheck.hosts.reader import Reader, reply_of
from backcheck.hosts.replay import Replay, replay_with
from backcheck.hosts.session import Session
from backcheck.store import files

if TYPE_CHECKING:
    from backcheck.hosts.fields import Json
    from backcheck.hosts.reader import Steps

_ENDING = ".history.jsonl"
KEPT = f"*{_ENDING}"
TOOLS = tools.purposes(
    {
        Purpose.SHELL: "bash",
        Purpose.EDIT: "write edit multi_edit",
        Purpose.READ: "read",
        Purpose.SEARCH: "grep glob",
        Purpose.WEB: "web_fetch web_search",
        Purpose.AGENT: "task",
        Purpose.ASK: "ask_user_question exit_plan_mode",
        Purpose.NOTES: "skill todo_write enter_plan_mode",
    }
)


def default_folders() -> list[str]:
    snowflake = os.environ.get("SNOWFLAKE_HOME") or os.path.join("~", ".snowflake")
    home = os.environ.get("CORTEX_HOME") or os.path.join(snowflake, "cortex")
    return [os.path.join(os.path.expanduser(home), "conversations")]


def recognises(row: Json) -> bool:
    blocks = objects_at(row, "content") or [row]
    timed = "user_sent_time" in row or "assistant_sent_time" in row
    return "role" in row and (timed or any("is_user_prompt" in block for block in blocks))


def session(path: str) -> Session | None:
    reader = Transcript(path, {})
    name = os.path.basename(reader.parent or path.removesuffix(_ENDING))
    owner = os.path.join(os.path.dirname(path), name + _ENDING) if reader.parent else path
    return Session(owner, reader.cwd, name=name)


def subagent_transcripts(path: str) -> list[str]:
    return []


def replay(path: str) -> Replay:
    return replay_with(Transcript, path)


def read(path: str) -> History:
    return Transcript.read(path)


class Transcript(Reader):
    """A message is written again each time that it grows, so only its new blocks count."""

    def __init__(self, path: str, header: Json, cwd: str = "", agent: str = "") -> None:
        about = _facts(path)
        super().__init__(path, header, folder_of({"cwd": about.get("working_directory")}))
        self.parent = text_at(about, "parent_session_id")
        self.subagent = bool(self.parent)
        self._blocks: dict[str, int] = {}  # how many of each message have been read

    def steps_of(self, row: Json) -> Steps:
        blocks, message = objects_at(row, "content"), text_at(row, "id")
        known = self._blocks.get(message, 0) if message else 0
        self._blocks[message] = max(known, len(blocks))
        stamp = first_text(row, "assistant_sent_time", "user_sent_time")
        # One variant has a block on each line.
        for place, block in enumerate(blocks[known:] if blocks else [row], known):
            for step in self._block(block, row, stamp):
                if step:
                    step.uuid, step.stamp = message and f"{message}/{place}", stamp
                yield step

    def _block(self, block: Json, row: Json, stamp: str) -> Steps:
        text = text_at(block, "text")
        if use := object_at(block, "tool_use"):
            name, call_id = text_at(use, "name"), text_at(use, "tool_use_id")
            name = name.lower() if name.lower() in TOOLS else name
            purpose = TOOLS.get(name, Purpose.OTHER)
            yield self.opened(tools.make_call(purpose, name, object_at(use, "input"), call_id))
        elif result := object_at(block, "tool_result"):
            call = yield from self.closed(text_at(result, "tool_use_id"))
            call.end_stamp = stamp
            _finish(call, result)
        elif text.startswith("[Request interrupted by user"):
            yield Interrupt(text)
        elif block.get("is_user_prompt"):
            yield Prompt(text, human=not self.subagent)
        elif row.get("role") == "assistant" and text.strip() and not block.get("internalOnly"):
            yield reply_of(text, text_at(row, "model"), first_text(row, "id", "message_id"))


def _facts(path: str) -> Json:
    try:
        content = files.read_whole(f"{path.removesuffix(_ENDING)}.json", limits.SETTINGS_BYTES)
    except OSError:
        return {}
    return parse_row(content) or {}


def _finish(call: Call, result: Json) -> None:
    output = content_text(result)
    exit_code = integer_at(object_at(object_at(result, "metrics"), "bash"), "exit_code")
    status = Status.ERROR if exit_code or result.get("status") == "error" else Status.OK
    if output.startswith("<error>[Hook] Blocked"):
        status = Status.DENIED
    elif call.purpose == Purpose.SHELL:  # whose text repeats the command before its output
        _, said, rest = output.partition("` returned output:")
        output = rest.removeprefix(" ") if said else output
    tools.end(call, status, output, exit_code)
