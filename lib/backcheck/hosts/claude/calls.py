"""Claude Code's tool calls and results, as neutral calls."""

from __future__ import annotations

from backcheck.core import limits
from backcheck.core.enums import Purpose, Remark, Status
from backcheck.core.model import Call
from backcheck.hosts.claude.names import REJECTED
from backcheck.hosts.fields import (
    between,
    content_text,
    first_text,
    leading_number,
    object_at,
    objects_at,
    tagged,
    text_at,
    time_at,
)
from backcheck.store import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.core.model import Replacement
    from backcheck.hosts.fields import Json

_NAMES = {
    Purpose.SHELL: "Bash PowerShell",
    Purpose.EDIT: "Edit MultiEdit Write NotebookEdit",
    Purpose.READ: "Read NotebookRead",
    Purpose.SEARCH: "Grep Glob LS LSP",
    Purpose.WEB: "WebFetch WebSearch",
    Purpose.AGENT: "Agent Task SendMessage Workflow",
    Purpose.POLL: "TaskOutput BashOutput AgentOutputTool",
    Purpose.WAIT: "Monitor ScheduleWakeup Sleep",
    Purpose.ASK: "AskUserQuestion ExitPlanMode",
    Purpose.NOTES: "TodoWrite TodoRead TaskCreate TaskUpdate TaskList TaskGet TaskStop KillShell "
    "ToolSearch EnterPlanMode TeamCreate TeamDelete ListAgents Skill SlashCommand",
}
TOOLS = {name: tool for tool, names in _NAMES.items() for name in names.split()}
_BESIDE_A_COMMAND = ("command", "description", "timeout")
_DENIALS = ("The user doesn't want to", "Permission to use", "PreToolUse:", "[Request interrupted")


def saved_output(path: str) -> str:
    """The end of an output that the host put in a file; empty if it is gone."""
    try:
        return files.read_tail(path, limits.OUTPUT_CHARS).decode("utf-8", "replace")
    except OSError:
        return ""


def make_call(name: str, arguments: Json, call_id: str) -> Call:
    call = Call(TOOLS.get(name, Purpose.OTHER), name, call_id)
    call.verb, call.target = name.rpartition("__")[2], first_text(arguments, "pattern", "url")
    call.background = bool(arguments.get("run_in_background"))
    left_out = _BESIDE_A_COMMAND if call.purpose == Purpose.SHELL else ("description",)
    # The host may or may not fill in a switch that is off.
    asked = (item for item in arguments.items() if item[1] is not False and item[0] not in left_out)
    call.fingerprint = tuple(sorted(asked))
    if call.purpose == Purpose.SHELL:
        call.command = text_at(arguments, "command")
        if len(call.command) > limits.COMMAND_CHARS:
            call.purpose, call.command = Purpose.OTHER, ""
    elif call.purpose == Purpose.POLL:
        call.task = first_text(arguments, "task_id", "bash_id", "agentId")
        call.blocks = bool(arguments.get("block", "timeout" in arguments))
    elif call.purpose == Purpose.AGENT:
        call.text = first_text(arguments, "prompt", "message", "content")
    else:
        call.path = first_text(arguments, "file_path", "notebook_path", "path").replace("\\", "/")
    if call.purpose == Purpose.EDIT:
        call.edits[call.path] = [_edit(p) for p in objects_at(arguments, "edits") or [arguments]]
    return call


def _edit(fields: Json) -> Replacement:
    if "old_string" in fields:
        return text_at(fields, "old_string"), text_at(fields, "new_string")
    return None, first_text(fields, "content", "new_source")


def finish_call(call: Call, block: Json, row: Json) -> None:
    """Fill in a call from its `tool_result` block and the row that holds it."""
    detail = object_at(row, "toolUseResult")
    call.output, call.ended = content_text(block), time_at(row)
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
    if call.purpose == Purpose.AGENT and detail.get("status") == "async_launched":
        call.status = Status.BACKGROUND
    elif call.purpose == Purpose.READ and call.output.startswith(("File unchanged", "Wasted call")):
        call.remark = Remark.UNCHANGED
    elif call.purpose == Purpose.POLL:
        call.exit_code = leading_number(tagged(call.output, "exit_code"))
    elif call.purpose == Purpose.SHELL and not call.by_user:  # whose exit status is not recorded
        if not call.task and call.output.startswith("Command running in background with ID: "):
            call.task = between(call.output, "ID: ", ".").strip()
        if call.task:
            call.status = Status.BACKGROUND
        else:
            # The host does not count exit 1 from grep or diff as an error.
            call.exit_code = 1 if detail.get("returnCodeInterpretation") else 0
        if call.output == "(Bash completed with no output)":
            call.output = ""
