"""Commands that Codex hands back unfinished after some seconds, for the agent to poll.

That is only its way of waiting. So within one answer the polls are folded into the command,
which then reads like any other. A command that outlives the answer ends in a notice.
"""

from __future__ import annotations

from backcheck.core import limits
from backcheck.core.enums import Purpose
from backcheck.core.model import Call, Notice
from backcheck.hosts.codex import calls
from backcheck.hosts.codex.calls import ShellResult

_KILLED_AT_SHUTDOWN = -1


_KILLED_AT_SHUTDOWN = -1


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
