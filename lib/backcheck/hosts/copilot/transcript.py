"""Copilot's `events.jsonl`, which its subagents share."""

from __future__ import annotations

import os
import time

from backcheck.core import limits
from backcheck.core.enums import Moment, Purpose, Status
from backcheck.core.model import (
    PREFIX,
    Call,
    Feedback,
    Interrupt,
    Notice,
    Prompt,
    Summary,
    seconds_at,
)
from backcheck.hosts import patches, tools
from backcheck.hosts.fields import (
    between,
    first_text,
    folder_of,
    integer_at,
    is_ours,
    leading_number,
    object_at,
    objects_at,
    parse_row,
    stamp_at,
    text_at,
)
from backcheck.hosts.reader import START, TURN, Reader, reply_of
from backcheck.store import files, log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.hosts.fields import Json
    from backcheck.hosts.reader import Steps, Ties

TOOLS = tools.purposes(
    {
        Purpose.SHELL: "Bash",
        Purpose.EDIT: "Edit Write",
        Purpose.READ: "Read",
        Purpose.SEARCH: "Grep Glob lsp",
        Purpose.WEB: "WebFetch WebSearch fetch_copilot_cli_documentation",
        Purpose.AGENT: "Agent write_agent",
        Purpose.POLL: "read_bash read_powershell write_bash write_powershell read_agent",
        Purpose.ASK: "AskUserQuestion exit_plan_mode",
        Purpose.NOTES: "report_intent update_todo sql session_store_sql skill store_memory "
        "stop_bash stop_powershell list_bash list_powershell list_agents",
    }
)
# The transcript has the model's name for a tool, and a payload has Claude Code's.
_NAMES = {
    **dict.fromkeys(("bash", "powershell", "local_shell"), "Bash"),
    "view": "Read",
    "create": "Write",
    "edit": "Edit",
    "task": "Agent",
    "glob": "Glob",
    "grep": "Grep",
    "rg": "Grep",
    "web_fetch": "WebFetch",
    "web_search": "WebSearch",
    "ask_user": "AskUserQuestion",
}
_KEYS = {"old_str": "old_string", "new_str": "new_string", "file_text": "content"}
_STARTS, _ENDS = ("tool.execution_start", "tool.user_requested"), "tool.execution_complete"
_ANSWER = "task_complete"  # the call that ends a turn in autopilot
_REPORTS = ("subagent.completed", "subagent.failed")
_STOPS = ("agentStop", "subagentStop")
PATIENCE_SECONDS, POLL_SECONDS = 2.0, 0.01  # writes lag by about 0.1 s
FRESH_SECONDS = 1.0


def make_call(name: str, arguments: object, call_id: str, cwd: str) -> Call:
    if isinstance(arguments, str) and name in ("apply_patch", "Edit"):
        return patches.make_call(arguments, call_id, cwd)
    name, given = _NAMES.get(name, name), arguments if isinstance(arguments, dict) else {}
    keys = {**_KEYS, "path": "file_path"} if name in ("Read", "Write", "Edit") else {}
    given = {keys.get(key, key): value for key, value in given.items()}
    call = tools.make_call(TOOLS.get(name, Purpose.OTHER), name, given, call_id)
    call.cwd, call.background = cwd, given.get("mode") in ("async", "background")
    if call.purpose == Purpose.POLL:
        call.task = first_text(given, "shellId", "agent_id")
        call.blocks = bool(given.get("delay") or given.get("wait"))
    return call


def wait_for_stop(path: str, payload: Json) -> bool:
    """Has the file caught up? A Stop has no message to look for, so its time has to tell."""
    sent, deadline = seconds_at(stamp_at(payload)), time.monotonic() + PATIENCE_SECONDS
    while sent:
        try:
            if _shows_stop(path, sent, text_at(payload, "agent_id")):
                break
        except OSError:
            if not os.path.isdir(os.path.dirname(path)):  # which is made before the first write
                return False
        if time.monotonic() > deadline:
            log.cannot_tell("transcript-behind")
            return False
        time.sleep(POLL_SECONDS)
    return True


def _shows_stop(path: str, sent: float, agent: str) -> bool:
    """Does it end in this hook's own start, or in a fresh answer that no hook has met yet?"""
    for row in filter(None, map(parse_row, files.lines_backward(path, limits.TRANSCRIPT_BYTES))):
        data = object_at(row, "data")
        if data.get("hookType") in _STOPS:
            return seconds_at(stamp_at(row)) >= sent
        if seconds_at(stamp_at(row)) < sent - FRESH_SECONDS:
            break
        if row.get("type") == "assistant.message" and text_at(row, "agentId") == agent:
            return bool(_answer_in(data)) or not data.get("toolRequests")
    return False


class Transcript(Reader):
    def __init__(self, path: str, header: Json, cwd: str = "", agent: str = "") -> None:
        cwd = cwd or folder_of(object_at(object_at(header, "data"), "context"))
        super().__init__(path, header, cwd, agent)
        self._model = text_at(object_at(header, "data"), "selectedModel")
        self._reason = ""  # for which a hook has just sent the agent back
        self._answers: set[str] = set()  # calls that were read as replies

    def ties(self, row: Json) -> Ties:
        kind, data = row.get("type"), object_at(row, "data")
        call_id = text_at(data, "toolCallId")
        if kind == "subagent.started":
            return ((), (START,)) if row.get("agentId") == self.agent else ((call_id,), ())
        if text_at(row, "agentId") != self.agent:
            return (), ()
        if kind == "user.message":
            delivery = data.get("delivery")
            return (TURN,) if delivery == "queued" else (), (TURN,) if delivery == "idle" else ()
        if kind == "assistant.message":
            return (), ("", text_at(_answer_in(data), "toolCallId"))
        if kind == _ENDS or data.get("toolName") == _ANSWER:
            return (call_id,), ()
        return (), (call_id,) if kind in _STARTS else ()

    def steps_of(self, row: Json) -> Steps:
        kind, data, agent = row.get("type"), object_at(row, "data"), text_at(row, "agentId")
        call_id = text_at(data, "toolCallId")
        if call_id in self._answers:
            return
        if agent != self.agent:
            yield from self._of_subagent(kind, data, agent)
        elif kind in _STARTS:
            call = make_call(text_at(data, "toolName"), data.get("arguments"), call_id, self.cwd)
            call.by_user = kind == "tool.user_requested"
            yield self.opened(call)
        elif kind == _ENDS:
            call = yield from self.closed(call_id)
            call.end_stamp = stamp_at(row)
            _finish(call, data)
        elif kind == "assistant.message":
            yield from self._reply(data)
        elif kind == "user.message":
            yield from self._message(data)
        elif kind == "system.notification":
            yield _notice(data)
        elif kind == "hook.end" and data.get("hookType") in _STOPS:
            self._reason = text_at(object_at(data, "output"), "reason")
        elif kind == "abort":
            yield Interrupt()
        elif kind == "session.compaction_complete" and data.get("success"):
            yield Summary(text_at(data, "summaryContent"))
        elif kind in ("session.resume", "session.context_changed"):
            self.cwd = folder_of(object_at(data, "context") or data) or self.cwd

    def _reply(self, data: Json) -> Steps:
        answer = _answer_in(data)
        said = text_at(data, "content"), text_at(object_at(answer, "arguments"), "summary")
        model, message = text_at(data, "model") or self._model, text_at(data, "messageId")
        reply = reply_of("\n\n".join(filter(None, dict.fromkeys(said))), model, message)
        reply.report = text_at(answer, "toolCallId")
        reply.final = bool(reply.report) or not data.get("toolRequests")
        if reply.report:
            self._answers.add(reply.report)
        if reply.report or reply.text.strip():
            yield reply

    def _message(self, data: Json) -> Steps:
        text, seen = text_at(data, "content"), text_at(data, "transformedContent")
        source, delivery = text_at(data, "source"), data.get("delivery")
        ours = PREFIX + seen.partition(PREFIX)[2] if PREFIX in seen and PREFIX not in text else ""
        if source == "system" and ours:
            yield Feedback(ours, Moment.STOP)
        elif delivery == "queued" and (text == self._reason or is_ours(text)):
            yield Feedback(text, Moment.STOP)
        elif source.startswith(("system", "skill")):
            notice = Notice(text or seen)
            notice.instructs = source != "system"
            yield notice
        else:
            prompt = Prompt(text, human=not self.agent, mid_turn=delivery == "steering")
            prompt.planning = data.get("agentMode") == "plan"
            yield prompt
            if ours:
                yield Feedback(ours.partition("\n</")[0], Moment.PROMPT)

    def _of_subagent(self, kind: object, data: Json, agent: str) -> Steps:
        step: Call | Notice | None = None
        if kind == "subagent.started":
            step = self.open.get(text_at(data, "toolCallId"))
        elif kind in _REPORTS and not self.agent and text_at(data, "toolCallId") not in self.open:
            yield (step := Notice(""))  # it ran in the background
        if step and agent:
            step.task, step.delegate = agent, lambda: Transcript.read(self.path, self.cwd, agent)


def _notice(data: Json) -> Notice:
    notice, about = Notice(text_at(data, "content")), object_at(data, "kind")
    if about.get("type") in ("shell_completed", "shell_detached_completed"):
        notice.task, notice.exit_code = text_at(about, "shellId"), integer_at(about, "exitCode")
    return notice


def _answer_in(message: Json) -> Json:
    return next((c for c in objects_at(message, "toolRequests") if c.get("name") == _ANSWER), {})


def _finish(call: Call, data: Json) -> None:
    if not data.get("success"):
        error = object_at(data, "error")
        refused = error.get("code") in ("denied", "rejected")
        tools.end(call, Status.DENIED if refused else Status.ERROR, text_at(error, "message"))
        return
    output, status, exit_code = text_at(object_at(data, "result"), "content"), Status.OK, None
    if call.purpose in (Purpose.SHELL, Purpose.POLL):
        output, footer = _without_footer(output)
        exit_code = integer_at(object_at(data, "shellExecution"), "exitCode")
        if exit_code is None:
            exit_code = leading_number(footer.partition("exit code ")[2])
        is_running = exit_code is None and "shellId: " in footer
        if is_running and call.name.startswith("read_"):
            call.purpose = Purpose.WAIT  # what it shows so far is no run of its own
        elif is_running and call.purpose == Purpose.SHELL:
            status, call.task = Status.BACKGROUND, between(footer, "shellId: ", " ").rstrip(">")
        elif call.purpose == Purpose.SHELL and exit_code:
            status = Status.ERROR
    elif call.purpose == Purpose.AGENT and call.background:
        status = Status.BACKGROUND
    if output.startswith("Output too large to read at once"):
        path = between(output, "Saved to: ", "\n")
        saved = tools.saved_output(path) if "copilot-tool-output" in os.path.basename(path) else ""
        call.cut = not 0 < len(saved) < limits.OUTPUT_CHARS
        output = _without_footer(saved)[0] or output.partition("\n\n")[2]
    tools.end(call, status, output, exit_code)


def _without_footer(text: str) -> tuple[str, str]:
    """The host ends a command's output with a line on how it stands."""
    start = max(map(f"\n{text}".rfind, ("\n<shellId: ", "\n<command ", "\n<exited with exit")))
    return (text, "") if start < 0 else (text[: max(start - 1, 0)], text[start:].partition("\n")[0])
