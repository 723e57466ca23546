"""Claude Code's tool calls and results, as neutral calls."""

from __future__ import annotations

from backcheck import files, limits
from backcheck.claude.payloads import REJECTED, Payload
from backcheck.model import Call, Remark, Status, Tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]

_NAMES = {
    Tool.SHELL: "Bash PowerShell",
    Tool.EDIT: "Edit MultiEdit Write NotebookEdit",
    Tool.READ: "Read NotebookRead",
    Tool.SEARCH: "Grep Glob LS LSP",
    Tool.WEB: "WebFetch WebSearch",
    Tool.AGENT: "Agent Task SendMessage Workflow",
    Tool.POLL: "TaskOutput BashOutput AgentOutputTool",
    Tool.WAIT: "Monitor ScheduleWakeup Sleep",
    Tool.ASK: "AskUserQuestion ExitPlanMode",
    Tool.NOTES: "TodoWrite TodoRead TaskCreate TaskUpdate TaskList TaskGet TaskStop KillShell "
    "ToolSearch EnterPlanMode TeamCreate TeamDelete ListAgents Skill SlashCommand",
}
TOOLS = {name: tool for tool, names in _NAMES.items() for name in names.split()}
_DENIALS = ("The user doesn't want to", "Permission to use", "PreToolUse:", "[Request interrupted")


def text_at(fields: Json, name: str) -> str:
    value = fields.get(name)
    return value if isinstance(value, str) else ""


def first_text(fields: Json, *names: str) -> str:
    """The first of these fields that holds a string."""
    for name in names:
        if isinstance(value := fields.get(name), str):
            return value
    return ""


def object_at(fields: Json, name: str) -> Json:
    value = fields.get(name)
    return value if isinstance(value, dict) else {}


def objects_at(fields: Json, name: str) -> list[Json]:
    values = fields.get(name)
    return [v for v in values if isinstance(v, dict)] if isinstance(values, list) else []


def content_text(fields: Json, name: str = "content") -> str:
    """Content is a string, or a list of strings or blocks."""
    content = fields.get(name)
    if not isinstance(content, list):
        return text_at(fields, name)
    parts = (text_at(part, "text") if isinstance(part, dict) else part for part in content)
    return "\n".join(part for part in parts if part and isinstance(part, str))


def folder_of(fields: Json) -> str:
    """The working folder, spelled as `paths` spells it."""
    cwd = text_at(fields, "cwd")
    return cwd[0].upper() + cwd[1:].replace("\\", "/") if cwd[1:2] == ":" else cwd


def between(text: str, start: str, end: str) -> str:
    return text.partition(start)[2].partition(end)[0]


def tagged(text: str, tag: str) -> str:
    return between(text, f"<{tag}>", f"</{tag}>")


def leading_number(text: str) -> int | None:
    head = text[:9]
    digits = head[: len(head) - len(head.lstrip("0123456789"))]
    return int(digits) if digits else None


def saved_output(path: str) -> str:
    """The end of an output that the host put in a file; empty if it is gone."""
    try:
        return files.read_tail(path, limits.OUTPUT_CHARS).decode("utf-8", "replace")
    except OSError:
        return ""


def make_call(name: str, arguments: Json, call_id: str) -> Call:
    call = Call(TOOLS.get(name, Tool.OTHER), name, call_id)
    call.input = arguments
    if call.tool == Tool.SHELL:
        call.command = text_at(arguments, "command")
        call.input = {k: v for k, v in arguments.items() if k not in ("description", "timeout")}
        if len(call.command) > limits.COMMAND_CHARS:
            call.tool, call.command = Tool.OTHER, ""
    elif call.tool == Tool.POLL:
        call.task = first_text(arguments, "task_id", "bash_id", "agentId")
    elif call.tool == Tool.AGENT:
        call.text = first_text(arguments, "prompt", "message", "content")
    else:
        call.path = first_text(arguments, "file_path", "notebook_path", "path").replace("\\", "/")
    if call.tool == Tool.EDIT:
        call.edits = [_edit(part) for part in objects_at(arguments, "edits") or [arguments]]
    return call


def calls_in(payload: Payload) -> list[Call]:
    """The calls that an event announces, without their results."""
    calls = []
    for fields, rejected in payload.calls():
        name, call_id = text_at(fields, "tool_name"), text_at(fields, "tool_use_id")
        call = make_call(name, object_at(fields, "tool_input"), call_id)
        call.cwd = folder_of(payload.fields)
        call.remark = Remark.REJECTED if rejected else ""
        calls.append(call)
    return calls


def _edit(fields: Json) -> tuple[str | None, str]:
    if "old_string" in fields:
        return text_at(fields, "old_string"), text_at(fields, "new_string")
    return None, first_text(fields, "content", "new_source")


def finish_call(call: Call, block: Json, row: Json) -> None:
    """Fill in a call from its `tool_result` block and the row that holds it."""
    detail = object_at(row, "toolUseResult")
    call.output, call.ended = content_text(block), text_at(row, "timestamp")
    call.memo.clear()
    if block.get("is_error"):
        _fail(call, denied="toolDenialKind" in row)
    elif detail.get("interrupted") is True:
        call.status = Status.DENIED
    else:
        _succeed(call, detail)
    if call.output.startswith("<persisted-output>"):
        path = text_at(detail, "persistedOutputPath") or between(call.output, "saved to: ", "\n")
        saved = saved_output(path)
        call.output = saved or text_at(detail, "stdout") or call.output
        call.cut = not 0 < len(saved) < limits.OUTPUT_CHARS
    if len(call.output) > limits.OUTPUT_CHARS:
        half = limits.OUTPUT_CHARS // 2
        call.output, call.cut = f"{call.output[:half]}\n{call.output[-half:]}", True
    call.cut = call.cut or " truncated] ..." in call.output


def _fail(call: Call, *, denied: bool) -> None:
    call.status = Status.ERROR
    if denied or call.output.startswith(_DENIALS):
        call.status = Status.DENIED
    elif call.output.startswith("Exit code "):
        status_line, _, call.output = call.output.partition("\n")
        call.exit_code = leading_number(status_line[len("Exit code ") :])
    elif call.output.startswith(REJECTED):
        call.output = call.output.removeprefix(REJECTED).removesuffix("</tool_use_error>")
        call.remark = Remark.READ_FIRST if "Read it" in call.output[:200] else Remark.REJECTED
        if call.output.startswith(("Sibling tool call", "Cancelled: parallel")):
            call.remark = Remark.CALLED_OFF
    if call.output.startswith("Command timed out"):
        call.status, call.exit_code = Status.TIMEOUT, None


def _succeed(call: Call, detail: Json) -> None:
    call.status = Status.OK
    call.task = first_text(detail, "backgroundTaskId", "agentId") or call.task
    if call.tool == Tool.AGENT and detail.get("status") == "async_launched":
        call.status = Status.BACKGROUND
    elif call.tool == Tool.READ and call.output.startswith(("File unchanged", "Wasted call")):
        call.remark = Remark.UNCHANGED
    elif call.tool == Tool.POLL:
        call.exit_code = leading_number(tagged(call.output, "exit_code"))
    elif call.tool == Tool.SHELL and not call.by_user:  # whose exit status is not recorded
        if not call.task and call.output.startswith("Command running in background with ID: "):
            call.task = between(call.output, "ID: ", ".").strip()
        if call.task:
            call.status = Status.BACKGROUND
        else:
            # The host does not count exit 1 from grep or diff as an error.
            call.exit_code = 1 if detail.get("returnCodeInterpretation") else 0
        if call.output == "(Bash completed with no output)":
            call.output = ""
