"""Codex's rollout files, in the current format and the one before it.

`response_item` rows are what the model saw, and give the calls. `event_msg` rows give the
messages and know more of the results: as items now, and before that as events or not at all.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from backcheck.core import limits
from backcheck.core.enums import Moment, Purpose, Status
from backcheck.core.model import (
    PREFIX,
    Call,
    Feedback,
    Gap,
    History,
    Interrupt,
    Notice,
    Prompt,
    Step,
    Summary,
)
from backcheck.hosts import patches
from backcheck.hosts.codex import calls
from backcheck.hosts.codex.calls import ShellResult
from backcheck.hosts.fields import (
    between,
    content_text,
    first_text,
    folder_of,
    integer_at,
    leading_number,
    object_at,
    objects_at,
    parse_text,
    stamp_at,
    tagged,
    text_at,
    unescaped,
)
from backcheck.hosts.reader import START, TURN, Reader, first_row, reply_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.hosts.codex.code_mode import ExecCell
    from backcheck.hosts.fields import Json
    from backcheck.hosts.reader import Steps, Ties

_KILLED_AT_SHUTDOWN = -1
_CALLS = ("function_call", "custom_tool_call")
_OUTPUTS = ("function_call_output", "custom_tool_call_output")
_PROMPTS, _REPLIES = ("UserMessage", "user_message"), ("AgentMessage", "agent_message")
_COMMANDS, _PATCHES = ("CommandExecution", "exec_command_end"), ("FileChange", "patch_apply_end")
_MCP_CALLS = ("McpToolCall", "mcp_tool_call_end")
_FROM_A_SCRIPT = "exec-"  # starts the id of a call that a script made
_ANY_SCRIPT = "a script"
_HEADING_CHARS = 200  # of a result, in which it says that it is still running


class Running:
    def __init__(self) -> None:
        self.awaited: dict[str, Call] = {}  # by session
        self._exited: set[str] = set()  # sessions whose whole output is known

    def polled(self, poll: Call, result: ShellResult) -> list[Notice]:
        """A poll gives the output since the one before. A script may name no session outright."""
        session = poll.task or next(reversed(self.awaited), "")
        command = self.awaited.get(session)
        if poll.blocks and (command or not session):
            poll.purpose, poll.output = Purpose.WAIT, ""
        if not session or session in self._exited:
            return []
        if command:
            result = ShellResult(command.output + result.output, result.exit_code, result.session)
        return self._update(session, result, poll.end_stamp)

    def exited(self, session: str, result: ShellResult, stamp: str) -> list[Notice]:
        self._exited.add(session)
        return self._update(session, result, stamp)

    def _update(self, session: str, result: ShellResult, stamp: str) -> list[Notice]:
        if command := self.awaited.get(session):
            calls.finish(command, result, stamp)
        if command or result.session:
            return []
        notice = Notice("", session)
        notice.output = result.output[-limits.OUTPUT_CHARS :]
        notice.exit_code = None if result.exit_code == _KILLED_AT_SHUTDOWN else result.exit_code
        return [notice]


def is_attended(path: str) -> bool:
    try:
        return object_at(first_row(path), "payload").get("source") in ("cli", "vscode")
    except OSError:
        return False


def _starts_before(path: str, header: Json) -> bool:
    """Rows are numbered on through forks, which keeps a damaged header from leading in a circle."""
    try:
        return (integer_at(first_row(path), "ordinal") or 0) < (integer_at(header, "ordinal") or 0)
    except OSError:
        return False


class Transcript(Reader):
    def __init__(self, path: str, header: Json, cwd: str = "", agent: str = "") -> None:
        about = object_at(header, "payload")
        super().__init__(path, header, cwd or folder_of(about), agent)
        self.subagent = "subagent" in object_at(about, "source")
        # The rows before this one are a copy of the parent's.
        self._start = integer_at(about, "subagent_history_start_ordinal") or 0
        self._itemised = "ordinal" in header
        self._model = ""
        self._in_task = self._asked = self._planning = False
        self._scripts: dict[str, ExecCell] = {}  # by the call or cell that will give their output
        self._running = Running()

    def inherited(self, on_gap: Callable[[str], None] | None = None) -> Iterable[Step]:
        """A fork or a rewind holds none of the earlier rows, and says where they end."""
        base = object_at(object_at(self.header, "payload"), "history_base")
        if not base or self.subagent:  # whose parent's steps are not its own
            return
        from backcheck.hosts.codex import threads

        path = threads.rollout_file(self.path, text_at(base, "thread_id"))
        end = integer_at(base, "end_byte_offset")
        if end is not None and _starts_before(path, self.header):
            yield from Transcript.read(path, on_gap=on_gap, end=end)
        else:
            yield Gap("the session that it was forked from cannot be read")

    def ties(self, row: Json) -> Ties:
        kind, fields = _content(row)
        call_id = first_text(fields, "call_id", "id")
        if self._is_copy(row):
            return (), (START,)
        if kind in _CALLS:
            name, asked = fields.get("name"), first_text(fields, "arguments", "input")
            needs = (_waits_for(asked, "cell") or [TURN]) if name == "wait" else []
            if name == "write_stdin" or "tools.write_stdin" in asked:
                needs = _waits_for(asked, "session") or [TURN]
            return needs, (call_id, _ANY_SCRIPT if name == "exec" else "")
        if kind in _OUTPUTS:
            said = content_text(fields, "output")[:_HEADING_CHARS].replace(" ID ", "_id:")
            return (call_id,), ("", *_waits_for(said, "cell"), *_waits_for(said, "session"))
        if kind in (*_COMMANDS, *_PATCHES, *_MCP_CALLS):
            return (_ANY_SCRIPT if call_id.startswith(_FROM_A_SCRIPT) else call_id,), ()
        if kind in _PROMPTS:
            return (TURN,), ()
        if kind == "task_started":
            return (), (TURN,)
        return (), ("",) if kind in _REPLIES else ()

    def steps_of(self, row: Json) -> Steps:
        kind, fields = _content(row)
        if self._is_copy(row):
            return
        if kind in _CALLS:
            yield from self._call(fields)
        elif kind in _OUTPUTS:
            yield from self._output(fields)
        elif row.get("type") == "response_item":
            yield from self._seen_by_model(kind, fields)
        elif kind in _COMMANDS:
            yield from self._command_ended(fields)
        elif kind in _PATCHES:
            yield from self._patched(fields)
        else:
            yield from self._event(kind, fields)

    def _is_copy(self, row: Json) -> bool:
        return isinstance(ordinal := row.get("ordinal"), int) and ordinal < self._start

    def _event(self, kind: str, fields: Json) -> Steps:
        text = text_at(fields, "message") or content_text(fields)
        if kind in _PROMPTS:
            yield self._prompt(text)
        elif kind in _REPLIES and text.strip():
            final = {"final_answer": True, "commentary": False}.get(text_at(fields, "phase"))
            if final is not False:
                self._running = Running()  # this answer is judged without their results
            yield reply_of(text, self._model, f"{self.path}:{self.line}", final=final)
        elif kind == "turn_context":
            self.cwd, self._model = folder_of(fields) or self.cwd, text_at(fields, "model")
        elif kind in ("task_started", "task_complete", "turn_aborted"):
            self._in_task, self._asked, self._running = kind == "task_started", False, Running()
            self._planning = fields.get("collaboration_mode_kind") == "plan"
            if kind == "turn_aborted":
                yield Interrupt()
        elif kind in _MCP_CALLS:
            self._mcp_ended(fields)
        elif kind == "compacted":
            yield Summary(text)
        elif kind == "thread_rolled_back":
            yield Gap("rewound")
        elif kind == "SubAgentActivity" and fields.get("kind") == "completed":
            yield self._report(text_at(fields, "agent_path"), "")

    def _prompt(self, text: str) -> Prompt:
        prompt = Prompt(text, human=not self.subagent, mid_turn=self._asked)
        prompt.planning, self._asked = self._planning, self._in_task
        return prompt

    def _seen_by_model(self, kind: str, fields: Json) -> Steps:
        text = content_text(fields)
        if kind == "web_search_call":
            yield (call := calls.make_call("web_search", object_at(fields, "action"), "", self.cwd))
            call.id, call.status = call.uuid, Status.OK
        elif kind == "agent_message" and text.startswith("Message Type: NEW_TASK"):
            yield self._prompt(text)
        elif kind == "agent_message":
            ended = text.startswith("Message Type: FINAL_ANSWER")
            yield self._report(text_at(fields, "author"), text) if ended else Notice(text)
        elif text.startswith("<hook_prompt") and fields.get("role") == "user":
            said = (between(part, ">", "</hook_prompt>") for part in text.split("<hook_prompt")[1:])
            yield from (Feedback(unescaped(part), Moment.STOP) for part in said)
        elif text.startswith("<subagent_notification>"):
            news = parse_text(tagged(text, "subagent_notification").strip())
            yield self._report(first_text(news, "agent_path", "agent_id"), str(news.get("status")))
        elif text.startswith(PREFIX) and fields.get("role") == "developer":
            running = [*self.open.values(), *self._unfinished()]
            moment = Moment.CALL if running or self._scripts else Moment.PROMPT
            yield Feedback(text, moment, running[-1].id if running else "")

    def _call(self, fields: Json) -> Steps:
        name, call_id = text_at(fields, "name"), text_at(fields, "call_id")
        arguments = parse_text(text_at(fields, "arguments")) or {"input": fields.get("input")}
        if name == "exec":
            from backcheck.hosts.codex.code_mode import ExecCell

            script = ExecCell(text_at(fields, "input"), call_id, self.cwd, itemised=self._itemised)
            self._scripts[call_id] = script
            yield None
            yield from script.calls
        elif name == "wait" and (cell := f"cell {arguments.get('cell_id')}") in self._scripts:
            self._scripts[call_id] = self._scripts.pop(cell)
            yield None
        else:
            if (server := text_at(fields, "namespace")).startswith("mcp__"):
                name = f"{server.rstrip('_')}__{name.lstrip('_')}"
            yield self.opened(calls.make_call(name, arguments, call_id, self.cwd))

    def _output(self, fields: Json) -> Steps:
        call_id, text = text_at(fields, "call_id"), content_text(fields, "output")
        if script := self._scripts.pop(call_id, None):
            parts = [text_at(part, "text") for part in objects_at(fields, "output")] or [text]
            if cell := script.add_output(parts):
                self._scripts[f"cell {cell}"] = script
                return
            for call, shown in script.results():
                if call is script.unplaced:
                    yield call
                yield from self._finish(call, shown)
            return
        call = yield from self.closed(call_id)
        if call.status != Status.PENDING:  # its item came first, and holds more
            return
        result = calls.result_of(text)
        if result is None and call.purpose in (Purpose.SHELL, Purpose.EDIT, Purpose.POLL):
            calls.turn_down(call, text)
        else:
            yield from self._finish(call, result or ShellResult(text))

    def _finish(self, call: Call, result: ShellResult) -> Steps:
        calls.finish(call, result, stamp_at(self.row))
        if call.purpose == Purpose.AGENT:
            call.task = first_text(parse_text(call.output), "task_name", "agent_id") or call.task
            call.status = Status.BACKGROUND if call.task else Status.ERROR
        elif call.name == "wait_agent":
            for agent, news in object_at(parse_text(call.output), "status").items():
                yield self._report(agent, str(news))
        elif call.purpose == Purpose.POLL:
            if self._itemised:  # then only an item tells the end
                result = ShellResult(result.output, session=call.task or call.id)
            yield from self._running.polled(call, result)
        elif call.status == Status.BACKGROUND:
            self._running.awaited[call.task] = call

    def _command_ended(self, fields: Json) -> Steps:
        call_id, session = first_text(fields, "id", "call_id"), str(fields.get("process_id"))
        command = calls.command_line(fields.get("command"))
        result = ShellResult(text_at(fields, "aggregated_output"), integer_at(fields, "exit_code"))
        call = self._asked_for(call_id, lambda call: call.command == command)
        by_user = fields.get("source") == "user_shell"
        older = {*self._running.awaited, *(poll.task for poll in self._unfinished())}
        scripted = self._scripts and call_id.startswith(_FROM_A_SCRIPT) and session not in older
        if call is None and (by_user or scripted):  # the script's text did not show it
            call = calls.make_call("Bash", {"cmd": command}, call_id, _folder(fields) or self.cwd)
            call.by_user = by_user
            yield call
        if call and fields.get("status") == "declined":
            call.status = Status.DENIED
        elif not (result.output or self._itemised):  # an older event may lack it
            return
        elif call:
            calls.finish(call, result, stamp_at(self.row))
        else:
            yield from self._running.exited(session, result, stamp_at(self.row))

    def _patched(self, fields: Json) -> Steps:
        call_id = first_text(fields, "id", "call_id")
        call = self._asked_for(call_id, lambda call: call.purpose == Purpose.EDIT)
        if call is None:
            yield (call := patches.make_call(_as_patch(fields), call_id, self.cwd))
        if call.purpose == Purpose.EDIT:
            failed = (
                fields.get("status", "completed") != "completed" or fields.get("success") is False
            )
            said = text_at(fields, "stderr" if failed else "stdout")
            calls.finish(call, ShellResult(said, int(failed)), stamp_at(self.row))

    def _mcp_ended(self, fields: Json) -> None:
        """Only this row says whether such a call failed."""
        result = object_at(fields, "result")
        answer = object_at(result, "Ok") or result
        tool = text_at(object_at(fields, "invocation") or fields, "tool").rpartition(".")[2]
        call_id = first_text(fields, "id", "call_id")
        call = self._asked_for(call_id, lambda call: tool and call.name.endswith(tool))
        if call and (fields.get("status") == "failed" or "Err" in result or answer.get("isError")):
            error = text_at(result, "Err") or text_at(object_at(fields, "error"), "message")
            calls.turn_down(call, error or content_text(answer))

    def _asked_for(self, call_id: str, fits: Callable[[Call], object]) -> Call | None:
        """The call that an event is about. Those of a script can only be told by what they ask."""
        return self.open.get(call_id) or next(filter(fits, self._unfinished()), None)

    def _unfinished(self) -> list[Call]:
        return [call for script in self._scripts.values() for call in script.unfinished()]

    def _report(self, agent: str, text: str) -> Notice:
        """A subagent has ended."""

        def record() -> History:
            from backcheck.hosts.codex import threads

            thread = threads.thread_of(self.path, agent)
            return Transcript.read(threads.thread_file(self.path, thread))

        notice = Notice(text, agent)
        notice.delegate = record
        return notice


def _content(row: Json) -> tuple[str, Json]:
    """The kind of thing that a row holds, and its fields."""
    fields = object_at(row, "payload")
    if fields.get("type") == "item_completed":
        fields = object_at(fields, "item")
    return str(fields.get("type") or row.get("type")), fields


def _waits_for(text: str, what: str) -> list[str]:
    """The cells or sessions that a call or a result names, which ties a poll to its start."""
    numbers = (leading_number(rest.lstrip('": ')) for rest in text.split(f"{what}_id")[1:])
    return [f"{what} {number}" for number in numbers if number is not None]


def _folder(fields: Json) -> str:
    folder = text_at(fields, "cwd").removeprefix("file://")
    if "%" in folder:
        from urllib.parse import unquote

        folder = unquote(folder)
    return folder_of({"cwd": folder[1:] if folder[2:3] == ":" else folder})


def _as_patch(fields: Json) -> str:
    """The patch that would have made the changes which the host lists."""
    lines, changes = [patches.BEGIN], object_at(fields, "changes")
    for path in changes:
        change = object_at(changes, path)
        lines.append(f"*** {text_at(change, 'type').title()} File: {path}")
        lines += [f"*** Move to: {to}" for to in [text_at(change, "move_path")] if to]
        lines += [f"+{line}" for line in text_at(change, "content").splitlines()]
        lines += text_at(change, "unified_diff").splitlines()
    return "\n".join(lines)
