"""Tool calls as neutral calls. The agents name their tools apart, but much the same arguments."""

from __future__ import annotations

from collections.abc import Callable

from backcheck.core import limits
from backcheck.core.enums import Purpose, Status
from backcheck.core.model import Call, Gap, Todo
from backcheck.hosts.fields import first_text, objects_at, text_at
from backcheck.store import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.core.model import Replacement
    from backcheck.hosts.fields import Json

MISSING, TOO_LONG = "transcript-unreadable", "transcript-limit"  # why a history ends in a gap
_PLAIN_NAMES = {  # which read as English in a finding, whichever agent it is about
    **dict.fromkeys(("bash", "run_shell_command"), "Bash"),
    **dict.fromkeys(("edit", "replace"), "Edit"),
    **dict.fromkeys(("write", "write_file"), "Write"),
    **dict.fromkeys(("read", "read_file"), "Read"),
}
_CLOSED = ("completed", "cancelled", "deleted")


def purposes(names: dict[Purpose, str]) -> dict[str, Purpose]:
    """An agent's tools by name, from a table of the names for each purpose."""
    return {name: purpose for purpose, listed in names.items() for name in listed.split()}


def make_call(purpose: Purpose, name: str, arguments: Json, call_id: str) -> Call:
    call = Call(purpose, _PLAIN_NAMES.get(name, name), call_id)
    call.verb, call.target = name.rpartition("__")[2], first_text(arguments, "pattern", "url")
    if purpose == Purpose.SHELL:  # the other arguments only say how long to wait for it
        call.command = text_at(arguments, "command")
        if len(call.command) > limits.COMMAND_CHARS:
            call.purpose, call.command = Purpose.OTHER, ""
        return call
    # The host may or may not fill in a switch that is off.
    asked = (item for item in arguments.items() if item[1] is not False)
    call.fingerprint = tuple(sorted(item for item in asked if item[0] != "description"))
    if purpose == Purpose.AGENT:
        call.text = first_text(arguments, "prompt", "message", "content")
    elif purpose == Purpose.NOTES:
        call.lists_all_todos = isinstance(listed := arguments.get("todos"), list)
        call.todos = todos(objects_at(arguments, "todos")) if listed else []
    else:
        path = first_text(arguments, "file_path", "notebook_path", "path", "dir_path")
        call.path = path.replace("\\", "/")
    if purpose == Purpose.EDIT:
        call.edits[call.path] = [_edit(p) for p in objects_at(arguments, "edits") or [arguments]]
    return call


def todos(items: list[Json]) -> list[Todo]:
    titles = (first_text(item, "subject", "content", "step", "description") for item in items)
    return [
        Todo(str(item.get("taskId", title)), title, done=item.get("status") in _CLOSED)
        for item, title in zip(items, titles)
    ]


def end(call: Call, status: Status, output: str, exit_code: int | None = None) -> None:
    """Give a call its result. Of a long output, the start and the end are kept."""
    call.status, call.output, call.exit_code = status, output, exit_code
    call.memo.clear()
    if len(output) > limits.OUTPUT_CHARS:
        half = limits.OUTPUT_CHARS // 2
        call.output, call.cut = f"{output[:half]}\n{output[-half:]}", True


def ask_the_same(call: Call, other: Call) -> bool:
    return all(getattr(call, k) == getattr(other, k) for k in ("purpose", "command", "fingerprint"))


def saved_output(path: str) -> str:
    """The end of a text that the host put in a file; empty if it is gone."""
    try:
        return files.read_tail(path, limits.OUTPUT_CHARS).decode("utf-8", "replace")
    except OSError:
        return ""


def gap_for(error: OSError, on_gap: Callable[[str], None] | None) -> Gap:
    gap = Gap(TOO_LONG if isinstance(error, files.TooLargeError) else MISSING)
    if on_gap:
        on_gap(gap.text)
    return gap


def _edit(fields: Json) -> Replacement:
    if "old_string" in fields:
        return text_at(fields, "old_string"), text_at(fields, "new_string")
    return None, first_text(fields, "content", "new_source")
