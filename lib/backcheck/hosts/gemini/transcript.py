"""Gemini's chat files: a log in which a message is written again each time that it grows."""

from __future__ import annotations

import os
from collections.abc import Iterable
from itertools import islice

from backcheck.core import paths
from backcheck.core.enums import Moment, Purpose, Status
from backcheck.core.model import (
    Call,
    Feedback,
    Gap,
    History,
    Interrupt,
    Notice,
    Prompt,
    Reply,
    Step,
    Summary,
)
from backcheck.hosts import tools
from backcheck.hosts.fields import (
    all_text,
    between,
    content_text,
    first_text,
    folder_of,
    is_ours,
    leading_number,
    object_at,
    objects_at,
    stamp_at,
    text_at,
    unescaped,
)
from backcheck.hosts.reader import TURN, Reader, is_our_block, reply_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.hosts.fields import Json
    from backcheck.hosts.reader import Steps, Ties

TOOLS = tools.purposes(
    {
        Purpose.SHELL: "run_shell_command",
        Purpose.EDIT: "replace write_file",
        Purpose.READ: "read_file read_many_files",
        Purpose.SEARCH: "grep_search search_file_content glob list_directory",
        Purpose.WEB: "web_fetch google_web_search get_internal_docs",
        Purpose.AGENT: "invoke_agent generalist codebase_investigator",
        Purpose.POLL: "read_background_output list_background_processes",
        Purpose.ASK: "ask_user exit_plan_mode",
        Purpose.NOTES: "write_todos save_memory activate_skill update_topic enter_plan_mode",
    }
)
REPORT = "complete_task"
_CONTEXT, _BLOCKED = "<hook_context>", "Tool execution blocked: "
_USER_SHELL = "I ran the following shell command:\n```sh\n"
_HOSTS_OWN = ("<session_context>", "Please continue.", "System: Please continue.")
_PLANNING = ("enter_plan_mode", "exit_plan_mode")
_FOOTER = ("Process Group PGID", "Background PIDs", "Signal", "Exit Code")  # from the last line up
_MOST_BLOCKS = 8  # by other hooks, in one turn
_MOST_AT_ONCE = 16  # calls in a batch, or subagents at work


def make_step(name: str, arguments: Json, call_id: str, cwd: str) -> Call | Reply:
    if name == REPORT:
        return Reply(all_text(arguments), report=call_id or name)
    if name == "replace":  # the model words this afresh for each try
        arguments = {key: value for key, value in arguments.items() if key != "instruction"}
    if path := text_at(arguments, "file_path"):
        arguments = {**arguments, "file_path": paths.join(cwd, path)}
    call = tools.make_call(TOOLS.get(name, Purpose.OTHER), name, arguments, call_id)
    folder = text_at(arguments, "dir_path") if call.purpose == Purpose.SHELL else ""
    call.cwd = paths.join(cwd, folder) if folder else cwd
    call.background = bool(arguments.get("is_background"))
    call.task = str(arguments.get("pid", "")) if call.purpose == Purpose.POLL else ""
    return call


def subagents_folder(path: str, session: str) -> str:
    return os.path.join(os.path.dirname(path), os.path.basename(session))


def subagent_at(step: Call | Reply, path: str, session: str, cwd: str) -> str:
    """The file of the subagent that has just taken this step; empty if it was none of them."""

    def took_it(record: str) -> bool:
        for other in islice(Transcript.read(record, cwd), _MOST_AT_ONCE):
            if isinstance(step, Call) and isinstance(other, Call):
                if other.status == Status.PENDING and tools.ask_the_same(step, other):
                    return True
            elif isinstance(step, Reply):
                return isinstance(other, Reply) and other.text == step.text
        return False

    try:
        with os.scandir(subagents_folder(path, session or ".none")) as entries:
            newest = sorted(entries, key=lambda entry: -entry.stat().st_mtime)[:_MOST_AT_ONCE]
    except (OSError, ValueError):
        return ""
    if isinstance(step, Call) and took_it(path):
        return ""
    return next((entry.path for entry in newest if took_it(entry.path)), "")


def was_sent_back(history: History, asked: str) -> bool:
    """Have we blocked the turn that the human opened with `asked`? In doubt, we have.

    The host forgets a block at the next call, and has no cap. Any hook's feedback looks like a
    prompt, so the turn is known by its words: only if they are not found, by the last prompt.
    """
    blocked = False
    by_prompt: list[bool] = []
    for step in history:
        if isinstance(step, (Prompt, Feedback)) and step.text == asked:
            return blocked
        if isinstance(step, Prompt):
            by_prompt.append(blocked)
            if not asked or len(by_prompt) == _MOST_BLOCKS:
                break
        blocked = blocked or is_our_block(step)
    return next(iter(by_prompt), True)


class Transcript(Reader):
    def __init__(self, path: str, header: Json, cwd: str = "", agent: str = "") -> None:
        super().__init__(path, header, cwd or _project(path, header), agent)
        self.subagent = header.get("kind") == "subagent"
        self._met: set[str] = set()  # messages and calls
        self._ended: set[str] = set()
        self._prompt, self._reply = Prompt(""), Reply("")
        self._said: list[Step] = []  # by the user, unless they prove to be copies

    def ties(self, row: Json) -> Ties:
        message = text_at(row, "id")
        if row.get("type") == "user":
            return (), (TURN,) if content_text(row) and not _holds_result(row) else ()
        if row.get("type") != "gemini" or not isinstance(row.get("content"), str):
            return (), ()
        if any(entry.get("name") in _PLANNING for entry in objects_at(row, "toolCalls")):
            return (TURN,), ()
        return ((message,), ()) if row.get("toolCalls") else ((), (message,))

    def steps_of(self, row: Json) -> Steps:
        if "$set" in row:  # as most are
            return
        kind, text = row.get("type"), content_text(row)
        if kind == "user":
            self._said += map(self.placed, self._user(row, text)) if text else ()
        elif kind == "gemini" and isinstance(row.get("content"), list):
            # A compression writes its summary, and then the latest messages again in this form.
            if text.startswith("Got it. Thanks for the additional context") and self._said:
                yield Summary(self._said[-1].text)
            if not text.startswith("[The previous response was interrupted"):
                self._said = []
        elif "removeIds" in object_at(row, "$patch"):
            self._said = []
        elif kind in ("gemini", "info") or "$rewindTo" in row:
            yield from self.held()
            if kind == "gemini":
                yield from self._agent(row, text)
            elif text.startswith("Request cancelled"):
                yield Interrupt(text)
            elif "$rewindTo" in row:
                yield Gap("rewound")

    def held(self) -> Iterable[Step]:
        said, self._said = self._said, []
        return said

    def _user(self, row: Json, text: str) -> Iterable[Step]:
        text, _, context = text.partition(_CONTEXT)
        if text.startswith(_USER_SHELL):
            command, _, rest = text[len(_USER_SHELL) :].partition("\n```\n")
            call = tools.make_call(Purpose.SHELL, "!", {"command": command}, text_at(row, "id"))
            call.by_user = True
            tools.end(call, Status.OK, rest.partition("```\n")[2].removesuffix("\n```"))
            yield call
        elif is_ours(text):
            yield Feedback(text.strip(), Moment.STOP)
        elif text.strip() and not text.startswith(_HOSTS_OWN) and not _holds_result(row):
            self._prompt = Prompt(text.strip(), human=not self.subagent)
            yield self._prompt
            yield from _feedback(context, Moment.PROMPT)

    def _agent(self, row: Json, text: str) -> Steps:
        message, entries = text_at(row, "id"), objects_at(row, "toolCalls")
        if text.strip() and message not in self._met:
            self._met.add(message)
            self._reply = reply_of(text, text_at(row, "model"), message, final=True)
            yield self._reply
        if message == self._reply.message_id and row.get("toolCalls"):
            self._reply.final = False
        for entry in entries:
            if (call_id := text_at(entry, "id")) not in self._met:
                self._met.add(call_id)
                step = make_step(
                    text_at(entry, "name"), object_at(entry, "args"), call_id, self.cwd
                )
                step.uuid, step.stamp = call_id, stamp_at(entry)
                yield self.opened(step) if isinstance(step, Call) else step
        for entry in entries:
            ended = entry.get("status") in ("success", "error", "cancelled")
            if ended and (call_id := text_at(entry, "id")) not in self._ended:
                self._ended.add(call_id)
                yield from self._result(self.open.pop(call_id, None), entry)

    def _result(self, call: Call | None, entry: Json) -> Steps:
        responses = (object_at(part, "functionResponse") for part in objects_at(entry, "result"))
        said = (first_text(object_at(r, "response"), "output", "error") for r in responses)
        output, _, context = "\n".join(filter(None, said)).partition(f"\n\n{_CONTEXT}")
        if call is None:  # a report
            if output.startswith(_BLOCKED):
                yield Feedback(output[len(_BLOCKED) :], Moment.STOP)
            return
        call.end_stamp = stamp_at(entry)
        if entry.get("status") != "success":
            refused = entry.get("status") == "cancelled" or output.startswith(_BLOCKED)
            tools.end(call, Status.DENIED if refused else Status.ERROR, _unwrapped(output))
        elif call.purpose == Purpose.SHELL:
            _finish_command(call, output)
        else:
            tools.end(call, Status.OK, _unwrapped(output))
        if call.name in _PLANNING:  # nothing else on record tells the mode
            entered = call.name == "exit_plan_mode" or call.status == Status.OK
            self._prompt.planning = entered and not call.output.startswith("Plan approved")
        if agent := os.path.basename(text_at(entry, "agentId")):
            folder = subagents_folder(self.path, text_at(self.header, "sessionId"))
            record = os.path.join(folder, f"{agent}.jsonl")
            call.purpose, call.task = Purpose.AGENT, agent
            call.delegate = lambda: Transcript.read(record, self.cwd)
        yield from _feedback(context, Moment.CALL, call.id)
        if call.name == "list_background_processes":
            yield from _endings(call.output)


def _finish_command(call: Call, output: str) -> None:
    """The host calls it a success however it ended, and says how in the last lines."""
    call.cut = output.startswith("Output too large.")
    output = _unwrapped(output)
    if output.startswith("Command was automatically cancelled"):
        return tools.end(call, Status.TIMEOUT, output.partition("\n")[2])
    if output.startswith("Command was cancelled"):
        return tools.end(call, Status.DENIED, output)
    if output.startswith(("Command moved to background", "Command is running in background")):
        call.task = str(leading_number(output.partition("PID: ")[2]))
        return tools.end(call, Status.BACKGROUND, "")
    facts = {}
    for label in _FOOTER:
        rest, _, last = output.rpartition("\n")
        if last.startswith(f"{label}: "):
            output, facts[label] = rest, leading_number(last[len(label) + 2 :])
    signal = facts.get("Signal")
    exit_code = facts.get("Exit Code") or (128 + signal if signal else 0)
    if output.startswith("Command: "):  # older versions repeat what was asked
        output = output.partition("\nDirectory: ")[2].partition("\n")[2]
    output = output.removeprefix("Output: ").removesuffix("\nError: (none)")
    status = Status.ERROR if exit_code else Status.OK
    return tools.end(call, status, "" if output == "(empty)" else output, exit_code)


def _endings(listing: str) -> Steps:
    """No notice says that a background command has ended, but a list of them does."""
    for line in listing.split("\n"):
        if "] EXITED: " in line:
            notice = Notice(line, between(line, "[PID ", "]"))
            notice.exit_code = leading_number(line.rpartition("(Exit Code: ")[2])
            yield notice


def _unwrapped(output: str) -> str:
    inner = output.partition("<untrusted_context>\n")[2] or output
    return inner.removesuffix("\n</untrusted_context>")


def _feedback(context: str, moment: Moment, call_id: str = "") -> list[Step]:
    text = unescaped(context.partition("</hook_context>")[0])
    return [Feedback(text, moment, call_id)] if text else []


def _holds_result(row: Json) -> bool:
    return any("functionResponse" in part for part in objects_at(row, "content"))


def _project(path: str, header: Json) -> str:
    """The file names no folder, but a marker beside its `chats` does."""
    chats = os.path.dirname(os.path.abspath(path))
    chats = os.path.dirname(chats) if header.get("kind") == "subagent" else chats
    marker = tools.saved_output(os.path.join(os.path.dirname(chats), ".project_root")).strip()
    return folder_of({"cwd": marker or content_text(header, "directories").partition("\n")[0]})
