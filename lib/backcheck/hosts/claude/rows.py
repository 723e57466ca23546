"""One transcript row as steps. The format is undocumented, so what is unknown is skipped."""

from __future__ import annotations

from backcheck.core.enums import Moment
from backcheck.core.model import Feedback, Interrupt, Notice, Prompt, Reply, Step, Summary
from backcheck.hosts.claude import calls
from backcheck.hosts.claude.names import MOMENTS, NOTICE_TAGS
from backcheck.hosts.fields import (
    content_text,
    folder_of,
    leading_number,
    object_at,
    objects_at,
    tagged,
    text_at,
    time_at,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.hosts.fields import Json

_STOP_FEEDBACK = "Stop hook feedback:\n"
_LOCAL_OUTPUT = ("<local-command-", "<bash-stderr>")


class ToolResult(Step):
    """Half a call: the reader joins it to the other half by `call_id`."""

    def __init__(self, block: Json, row: Json) -> None:
        super().__init__()
        self.block, self.row, self.call_id = block, row, text_at(block, "tool_use_id")


def steps_of(row: Json, line: int = 0) -> list[Step]:
    """The steps in a row, oldest first."""
    kind = row.get("type")
    if kind == "assistant":
        steps = _assistant(row)
    elif kind == "user":
        steps = _user(row)
    elif kind == "attachment":
        steps = _attachment(object_at(row, "attachment"))
    else:
        return []
    for step in steps:
        step.line = line
        if not isinstance(step, ToolResult):
            place(step, row)
    return steps


def place(step: Step, row: Json) -> None:
    step.uuid, step.time = text_at(row, "uuid"), time_at(row)
    step.cwd = folder_of(row)


def _assistant(row: Json) -> list[Step]:
    message = object_at(row, "message")
    if message.get("model") == "<synthetic>" or row.get("isApiErrorMessage"):
        return []
    steps: list[Step] = []
    for block in objects_at(message, "content") or [{"text": message.get("content")}]:
        if block.get("type") == "tool_use":
            name, call_id = text_at(block, "name"), text_at(block, "id")
            arguments = object_at(block, "input")
            if name == "SubagentHandback":
                steps += _reply(text_at(arguments, "message"), message, report=call_id or name)
            else:
                steps.append(calls.make_call(name, arguments, call_id))
        elif "text" in block:
            steps += _reply(text_at(block, "text"), message)
    return steps


def _reply(text: str, message: Json, report: str = "") -> list[Step]:
    reply = Reply(text, report=report)
    reply.model, reply.message_id = text_at(message, "model"), text_at(message, "id")
    if reason := text_at(message, "stop_reason"):
        reply.final = reason in ("end_turn", "stop_sequence")
    return [reply] if text.strip() else []


def _user(row: Json) -> list[Step]:
    message = object_at(row, "message")
    blocks = objects_at(message, "content")
    results: list[Step] = [ToolResult(b, row) for b in blocks if b.get("type") == "tool_result"]
    if results:
        return results
    text = content_text(message).lstrip()
    if text.startswith(_LOCAL_OUTPUT) or not (text or blocks):
        return []
    return [_user_shell(text, row) or _user_text(text, row)]


def _user_shell(text: str, row: Json) -> Step | None:
    """`!command` input is two rows: the command, then its output."""
    if text.startswith("<bash-input>"):
        command = {"command": tagged(text, "bash-input")}
        call = calls.make_call("Bash", command, text_at(row, "uuid"))
        call.by_user = True
        return call
    if text.startswith("<bash-stdout>"):
        output = f"{tagged(text, 'bash-stdout')}\n{tagged(text, 'bash-stderr')}".strip()
        block = {"tool_use_id": row.get("parentUuid"), "content": output}
        return ToolResult(block, row)
    return None


def _user_text(text: str, row: Json) -> Step:
    if row.get("isCompactSummary") or text.startswith("This session is being continued from"):
        return Summary(text)
    if text.startswith(_STOP_FEEDBACK):
        return Feedback(text[len(_STOP_FEEDBACK) :], Moment.STOP)
    if text.startswith("[Request interrupted by user"):
        return Interrupt(text)
    origin = text_at(object_at(row, "origin"), "kind")
    if row.get("isMeta") or text.startswith(NOTICE_TAGS) or origin not in ("", "human"):
        notice = _notice(text)
        notice.instructs = not (origin or text.startswith(NOTICE_TAGS))
        return notice
    if text.startswith(("<command-message>", "<command-name>")):
        text = f"{tagged(text, 'command-name')} {tagged(text, 'command-args')}".strip()
    return Prompt(text, human=not row.get("isSidechain"))


def _notice(text: str) -> Notice:
    if not text.startswith("<task-notification"):
        return Notice(text)
    # A monitor's events carry a task id too; only a status means that the task has ended.
    notice = Notice(text, tagged(text, "task-id") if "<status>" in text else "")
    _, said, code = tagged(text, "summary").rpartition("exit code ")
    if said:
        notice.exit_code = leading_number(code)
        notice.output = calls.saved_output(tagged(text, "output-file"))
    return notice


def _attachment(attachment: Json) -> list[Step]:
    kind = attachment.get("type")
    if kind == "queued_command":
        text = content_text(attachment, "prompt").lstrip()
        if attachment.get("commandMode") not in (None, "prompt") or text.startswith(NOTICE_TAGS):
            return [_notice(text)]
        return [Prompt(text, mid_turn=True)]
    if kind in ("hook_additional_context", "hook_system_message"):
        moment = MOMENTS.get(text_at(attachment, "hookEvent"), Moment.CALL)
        text, call_id = content_text(attachment), text_at(attachment, "toolUseID")
        return [Feedback(text, moment, call_id, to_user=kind == "hook_system_message")]
    return []
