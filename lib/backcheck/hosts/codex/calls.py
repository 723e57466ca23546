"""Codex's tool calls and the text of their results, as neutral calls."""

from __future__ import annotations

from backcheck.core import paths
from backcheck.core.enums import Purpose, Remark, Status
from backcheck.core.model import Call
from backcheck.hosts import patches, tools
from backcheck.hosts.fields import (
    between,
    first_text,
    integer_at,
    leading_number,
    object_at,
    objects_at,
    parse_text,
    text_at,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.hosts.fields import Json

TOOLS = tools.purposes(
    {
        Purpose.SHELL: "Bash exec_command shell_command shell",
        Purpose.READ: "view_image read_file",
        Purpose.SEARCH: "grep_files list_dir",
        Purpose.WEB: "web__run web_search",
        Purpose.AGENT: "spawn_agent send_input followup_task",
        Purpose.POLL: "write_stdin",
        Purpose.WAIT: "wait_agent sleep",
        Purpose.ASK: "request_user_input request_permissions",
        Purpose.NOTES: "update_plan list_agents close_agent interrupt_agent send_message "
        "create_goal get_goal update_goal tool_search automation_update",
    }
)
REFUSALS = ("Command blocked by", "aborted by user", "rejected by user", "Rejected(")
_BAD_PATCH = "apply_patch verification failed: "
_MALFORMED = "failed to parse function arguments"
_CUTS = (" truncated output (", "tokens truncated", "output truncated", "chars truncated")


class ShellResult:
    """What a command gave back. `session` is set while it is still running."""

    def __init__(self, output: str, exit_code: int | None = None, session: str = "") -> None:
        self.output, self.exit_code, self.session = output, exit_code, session


def make_call(name: str, arguments: Json, call_id: str, cwd: str) -> Call:
    name = name.removeprefix("collaboration")  # a hook's payload glues the namespace on
    cwd = paths.join(cwd, folder) if (folder := text_at(arguments, "workdir")) else cwd
    command = command_line(arguments.get("cmd", arguments.get("command")))
    before, begins, _ = command.partition(patches.BEGIN)
    if name == "apply_patch" or (begins and before.startswith("apply_patch")):
        return patches.make_call(command or text_at(arguments, "input"), call_id, cwd)
    purpose = TOOLS.get(name, Purpose.OTHER)
    if purpose == Purpose.SHELL:
        name, arguments = "Bash", {"command": command}
    call = tools.make_call(purpose, name, arguments, call_id)
    call.cwd = cwd
    if purpose == Purpose.POLL:
        call.task = str(arguments.get("session_id") or "")
        call.blocks = not arguments.get("chars")  # or else it types something in
    elif purpose == Purpose.AGENT:
        call.task = first_text(arguments, "target", "id")
    elif name == "update_plan":
        call.todos, call.lists_all_todos = tools.todos(objects_at(arguments, "plan")), True
    return call


def command_line(command: object) -> str:
    """A command is a line, or the words of a process, which is nearly always a shell."""
    if not isinstance(command, list):
        return command if isinstance(command, str) else ""
    words = list(map(str, command))
    return words[-1] if words[-2:-1] in (["-lc"], ["-c"], ["-Command"]) else " ".join(words)


def result_of(text: str) -> ShellResult | None:
    """None if the host turned the call down, and the text says why."""
    if "metadata" in (fields := parse_text(text)):
        return ShellResult(
            text_at(fields, "output"), integer_at(object_at(fields, "metadata"), "exit_code")
        )
    heading, found, output = text.partition("\nOutput:\n")
    if not (found and "Wall time" in heading):
        return None
    _, said, code = heading.replace("Exit code: ", "exited with code ").rpartition("with code ")
    exit_code = (-1 if code.startswith("-") else leading_number(code)) if said else None
    return ShellResult(output, exit_code, between(heading, "running with session ID ", "\n"))


def finish(call: Call, result: ShellResult, stamp: str) -> None:
    status = Status.ERROR if result.exit_code else Status.OK
    if result.session and call.purpose == Purpose.SHELL:
        status, call.task = Status.BACKGROUND, result.session
    elif result.exit_code == 124 and "command timed out" in result.output:
        status, result = Status.TIMEOUT, ShellResult(result.output)
    is_command = call.purpose == Purpose.SHELL
    call.cut, call.end_stamp = any(map(result.output.__contains__, _CUTS)), stamp
    if call.purpose == Purpose.POLL:  # how the command ended is not how the poll did
        status = Status.OK
    tools.end(call, status, result.output, result.exit_code if is_command else None)


def turn_down(call: Call, text: str) -> None:
    refused = any(mark in text[:2000] for mark in REFUSALS)
    tools.end(call, Status.DENIED if refused else Status.ERROR, text.removeprefix(_BAD_PATCH))
    if text.startswith(_MALFORMED):
        call.remark = Remark.REJECTED
