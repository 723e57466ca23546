"""Claude Code's tool calls and results, as neutral calls."""

from __future__ import annotations

from backcheck.core import limits
from backcheck.core.enums import Purpose, Remark, Status
from backcheck.core.model import Call, Todo
from backcheck.hosts import tools
from backcheck.hosts.claude import REJECTED
from backcheck.hosts.fields import (
    between,
    content_text,
    first_text,
    leading_number,
    object_at,
    stamp_at,
    tagged,
    text_at,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.hosts.fields import Json

TOOLS = tools.purposes(
    {
        Purpose.SHELL: "Bash PowerShell Monitor",
        Purpose.EDIT: "Edit MultiEdit Write NotebookEdit",
        Purpose.READ: "Read NotebookRead",
        Purpose.SEARCH: "Grep Glob LS LSP",
        Purpose.WEB: "WebFetch WebSearch ReadMcpResourceTool",
        Purpose.AGENT: "Agent Task SendMessage Workflow",
        Purpose.POLL: "TaskOutput BashOutput AgentOutputTool",
        Purpose.WAIT: "ScheduleWakeup Sleep",
        Purpose.ASK: "AskUserQuestion ExitPlanMode",
        Purpose.NOTES: "TodoWrite TodoRead TaskCreate TaskUpdate TaskList TaskGet TaskStop "
        "KillShell KillBash ToolSearch EnterPlanMode TeamCreate TeamDelete ListAgents Skill "
        "SlashCommand EnterWorktree ExitWorktree CronCreate CronDelete CronList PushNotification "
        "SendUserFile SendUserMessage ReportFindings ListMcpResourcesTool",
    }
)
_DENIALS = (
    "The user doesn't want to",
    "[Request interrupted",
    "Permission to use",
    "Permission for this ",
    "Claude requested permissions",
    "This command requires approval",
    "This Bash command contains multiple operations",
    "PreToolUse:",
    "Hook PreToolUse:",
)
_AFTERWORDS = ("Shell cwd was reset to ", "[This command modified ")  # the host's, after an output


def make_call(name: str, arguments: Json, call_id: str) -> Call:
    call = tools.make_call(TOOLS.get(name, Purpose.OTHER), name, arguments, call_id)
    call.background = name == "Monitor" or bool(arguments.get("run_in_background"))
    if call.purpose == Purpose.POLL:
        call.task = first_text(arguments, "task_id", "bash_id", "agentId")
        call.blocks = bool(arguments.get("block", "timeout" in arguments))
    elif name == "TaskCreate":
        call.todos = [Todo("", text_at(arguments, "subject"), done=False)]
    elif name == "TaskUpdate" and "status" in arguments:
        call.todos = tools.todos([{**arguments, "description": ""}])
    return call


def rewrite(call: Call, command: str) -> None:
    """A hook had another command run. One that only wraps it is better told by the agent's own."""

    def shape(line: str) -> list[object]:
        return [*map(line.count, "|;&>"), line.split()[-1:]]

    if call.purpose == Purpose.SHELL and shape(command) != shape(call.command):
        call.command = command[: limits.COMMAND_CHARS]
        call.memo.clear()


def finish_call(call: Call, block: Json, row: Json) -> None:
    """Fill in a call from its `tool_result` block and the row that holds it."""
    detail = object_at(row, "toolUseResult")
    call.output, call.end_stamp = content_text(block), stamp_at(row)
    if block.get("is_error"):
        _fail(call, denied="toolDenialKind" in row)
    elif detail.get("interrupted") is True:
        call.status = Status.DENIED
    else:
        _succeed(call, detail)
    if call.output.startswith("<persisted-output>"):
        path = text_at(detail, "persistedOutputPath") or between(call.output, "saved to: ", "\n")
        saved = tools.saved_output(path)
        call.output = saved or text_at(detail, "stdout") or call.output
        call.cut = not 0 < len(saved) < limits.OUTPUT_CHARS
    tools.end(call, call.status, call.output, call.exit_code)
    call.cut = call.cut or " truncated] ..." in call.output


def _fail(call: Call, *, denied: bool) -> None:
    call.status, call.todos, call.lists_all_todos = Status.ERROR, [], False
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
    if call.name == "TaskCreate":
        call.todos[0].key = between(call.output, "#", " ") or call.id
    elif call.name == "Skill" and (detail.get("agentId") or "(forked execution" in call.output):
        call.purpose = Purpose.AGENT
    if call.purpose != Purpose.NOTES:
        call.task = first_text(detail, "backgroundTaskId", "agentId", "taskId") or call.task
    if call.purpose == Purpose.AGENT:
        if detail.get("status") == "async_launched" or detail.get("background") is True:
            call.status = Status.BACKGROUND
    elif call.purpose == Purpose.READ and call.output.startswith(("File unchanged", "Wasted call")):
        call.remark = Remark.UNCHANGED
    elif call.purpose == Purpose.POLL:
        call.exit_code = leading_number(tagged(call.output, "exit_code"))
    elif call.purpose == Purpose.SHELL and not call.by_user:  # whose exit status is not recorded
        _succeed_in_shell(call, detail)


def _succeed_in_shell(call: Call, detail: Json) -> None:
    if not call.task and call.output.startswith("Command running in background with ID: "):
        call.task = between(call.output, "ID: ", ".").strip()
    if call.task:
        call.status = Status.BACKGROUND
    elif call.name == "Monitor":  # with no id to follow it by, its outcome is out of sight
        call.purpose = Purpose.OTHER
    else:
        # The host does not count exit 1 from grep or diff as an error.
        call.exit_code = 1 if detail.get("returnCodeInterpretation") else 0
    output, _, last = call.output.rpartition("\n")
    while last.startswith(_AFTERWORDS):
        call.output = output
        output, _, last = output.rpartition("\n")
    if call.output == "(Bash completed with no output)":
        call.output = ""
