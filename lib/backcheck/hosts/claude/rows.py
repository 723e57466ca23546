"""One transcript row as steps. The format is undocumented, so what is unknown is skipped."""

from __future__ import annotations

from backcheck.core.enums import Moment, Status
from backcheck.core.model import Call, Feedback, Interrupt, Notice, Prompt, Reply, Step, Summary
from backcheck.hosts import tools
from backcheck.hosts.claude import MOMENTS, NOTICE_TAGS, calls
from backcheck.hosts.fields import (
    all_text,
    content_text,
    first_text,
    folder_of,
    leading_number,
    object_at,
    objects_at,
    parse_text,
    stamp_at,
    tagged,
    text_at,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.hosts.fields import Json

_STOP_FEEDBACK = "Stop hook feedback:\n"
_LOCAL_OUTPUT = ("<local-command-", "<bash-stderr>")
_PLANNING = {  # by the name of a tool or the type of an attachment
    "EnterPlanMode": True,
    "ExitPlanMode": False,
    "plan_mode": True,
    "plan_mode_reentry": True,
    "plan_mode_exit": False,
}
_ATTACHED = ("file", "already_read_file", "directory", "nested_memory", "selected_lines_in_ide")


class ToolResult(Step):
    """Half a call: the reader joins it to the other half by `call_id`."""

    def __init__(self, block: Json, row: Json) -> None:
        super().__init__()
        self.block, self.row, self.call_id = block, row, text_at(block, "tool_use_id")


class HookCommand(Step):
    """The command that a hook put in the place of a call's own."""

    def __init__(self, command: str, call_id: str) -> None:
        super().__init__(command)
        self.call_id = call_id


class LocalOutput(Step):
    """What a slash command printed. It is a step only if a subagent ran the command."""


class Amendment(Step):
    """More about the prompt that opened the turn: a file that came with it, or a change of mode."""

    def __init__(self, attached: str = "", *, planning: bool | None = None) -> None:
        super().__init__(attached)
        self.planning = planning

    def apply(self, prompt: Prompt) -> None:
        if self.planning is None:
            prompt.attached.append(self.text)
        else:
            prompt.planning = self.planning


def change_of_mode(call: Call) -> Amendment | None:
    if call.name in _PLANNING and call.status == Status.OK:
        return Amendment(planning=_PLANNING[call.name])
    return None


def steps_of(row: Json, line: int = 0) -> list[Step]:
    """The steps in a row, oldest first."""
    kind = row.get("type")
    if kind == "assistant":
        steps = _assistant(row)
    elif kind == "user":
        steps = _user(row)
    elif kind == "attachment":
        steps = _attachment(object_at(row, "attachment"))
    elif row.get("subtype") == "local_command":
        output = tagged(text_at(row, "content"), "local-command-stdout")
        steps = [LocalOutput(output)] if output else []
    else:
        return []
    for step in steps:
        step.line = line
        if not isinstance(step, ToolResult):
            place(step, row)
    return steps


def place(step: Step, row: Json) -> None:
    step.uuid, step.stamp = text_at(row, "uuid"), stamp_at(row)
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
            elif name == "StructuredOutput":  # the answer of a run with `--json-schema`
                steps += _reply(all_text(arguments), message, report=call_id or name)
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
    return [reply] if report or text.strip() else []


def _user(row: Json) -> list[Step]:
    message = object_at(row, "message")
    blocks = objects_at(message, "content")
    results: list[Step] = [ToolResult(b, row) for b in blocks if b.get("type") == "tool_result"]
    if results:
        return results
    text = content_text(message).lstrip()
    if text.startswith(_LOCAL_OUTPUT) or not (text or blocks):
        return []
    if text.startswith("<task-notification"):
        return _task_notices(text)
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
        notice = Notice(text)
        notice.instructs = not (origin or text.startswith(NOTICE_TAGS))
        return notice
    if text.startswith(("<command-message>", "<command-name>")):
        text = f"{tagged(text, 'command-name')} {tagged(text, 'command-args')}".strip()
    prompt = Prompt(text, human=not row.get("isSidechain"))
    prompt.planning = row.get("permissionMode") == "plan"
    return prompt


def _task_notices(text: str) -> list[Step]:
    """One for each task that has ended. A monitor's events carry its id too, but no status."""
    summary, event = tagged(text, "summary"), tagged(text, "event")
    if "<status>" not in text and not event.startswith("[Monitor timed out"):
        notice = Notice(text)
        notice.output = event
        return [notice]
    first, *others = [part.partition("<")[0] for part in text.split("<task-id>")[1:]] or [""]
    notice = Notice(text, first)
    ending = summary.rpartition('"')[2]  # what follows the task's description
    if ending.endswith("stream ended"):
        notice.exit_code = 0
    elif "exit " in ending:
        notice.exit_code = leading_number(ending.rpartition("exit ")[2].removeprefix("code "))
    if notice.exit_code is not None:
        notice.output = tools.saved_output(tagged(text, "output-file")) or event
    return [notice, *(Notice("", task) for task in others if "<result>" not in text)]


def _attachment(attachment: Json) -> list[Step]:
    kind = text_at(attachment, "type")
    if kind == "queued_command":
        text = content_text(attachment, "prompt").lstrip()
        if attachment.get("commandMode") not in (None, "prompt") or text.startswith(NOTICE_TAGS):
            return _task_notices(text) if text.startswith("<task-notif") else [Notice(text)]
        return [Prompt(text, mid_turn=True)]
    if kind in ("hook_additional_context", "hook_system_message"):
        moment = MOMENTS.get(text_at(attachment, "hookEvent"), Moment.CALL)
        text, call_id = content_text(attachment), text_at(attachment, "toolUseID")
        return [Feedback(text, moment, call_id, to_user=kind == "hook_system_message")]
    if kind in _PLANNING:
        return [Amendment(planning=_PLANNING[kind])]
    if kind in _ATTACHED:
        return [Amendment(first_text(attachment, "filename", "path").replace("\\", "/"))]
    if kind == "hook_success" and "updatedInput" in (said := text_at(attachment, "stdout")):
        reply = object_at(parse_text(said.strip()), "hookSpecificOutput")
        if command := text_at(object_at(reply, "updatedInput"), "command"):
            return [HookCommand(command, text_at(attachment, "toolUseID"))]
    return []
