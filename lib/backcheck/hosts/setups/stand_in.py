"""Stands in for an agent: keeps a transcript, and runs the hooks on it as the agent would."""

from __future__ import annotations

import json
import os
import subprocess
import uuid
from abc import ABC, abstractmethod
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any, NamedTuple

from backcheck.hosts.fields import object_at, text_at

Json = dict[str, Any]

_ROW_GAP = timedelta(seconds=4)


class Heard(NamedTuple):
    feedback: str = ""  # what the agent is told
    note: str = ""  # what the user is told


class StandIn(ABC):
    """Each public method plays one step, and returns what the hooks said to it.

    No tool is run. All files, the hooks' own included, stay in `scratch`.
    """

    transcript: Path
    folder_variables: tuple[str, ...] = ()  # that lead the hooks to the agent's own files

    def __init__(self, scratch: Path, cwd: str) -> None:
        self.scratch, self.cwd = scratch, cwd
        self.session = str(uuid.uuid4())
        self.subagent = ""  # its id, once the work has been handed to one
        self.is_retry = False
        self.commands: dict[str, list[str]] = {}  # by event; any other event runs nothing
        self.seconds = 60
        self.last_run: subprocess.CompletedProcess[bytes] | None = None
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("BACKCHECK")}
        redirected = ("CLAUDE_CONFIG_DIR", "CLAUDE_PROJECT_DIR", *self.folder_variables)
        self.environment.update(dict.fromkeys(redirected, str(scratch)))
        self._clock = datetime.now(timezone.utc) - timedelta(minutes=10)
        self.begin()

    @abstractmethod
    def begin(self) -> None:
        """Name the transcript, and write its head."""

    @abstractmethod
    def prompt(self, text: str) -> Heard: ...

    @abstractmethod
    def shell(self, command: str, output: str, exit_code: int = 0) -> Heard: ...

    @abstractmethod
    def edit(self, path: str, old: str, new: str) -> Heard: ...

    @abstractmethod
    def answer(self, text: str) -> Heard: ...

    @abstractmethod
    def delegate(self, task: str) -> Heard:
        """The steps that follow are a subagent's."""

    def rejected_edit(self, path: str, old: str, new: str) -> Heard:
        """Only for an agent that has an event of its own for these."""
        raise NotImplementedError

    def plugin_at(self, root: Path) -> None:
        self.environment["CLAUDE_PLUGIN_ROOT"] = root.as_posix()

    def fire(self, event: str, **fields: object) -> Heard:
        """Raises SubprocessError unless the hook ends well, and in time."""
        if event not in self.commands:
            return Heard()
        payload = {"hook_event_name": event, "session_id": self.session, "cwd": self.cwd, **fields}
        self.last_run = subprocess.run(
            self.commands[event],
            input=json.dumps(payload).encode(),
            capture_output=True,
            cwd=self.scratch,
            env=self.environment,
            timeout=self.seconds,
        )
        self.last_run.check_returncode()
        try:
            return self.heard(self.last_run.stdout)
        except (ValueError, AttributeError):  # no agent acts on a reply that is not an object
            return Heard()

    def heard(self, output: bytes) -> Heard:
        reply = json.loads(output)
        reason = text_at(reply, "reason") if reply.get("decision") == "block" else ""
        context = text_at(object_at(reply, "hookSpecificOutput"), "additionalContext")
        return Heard(reason or context, text_at(reply, "systemMessage"))

    def now(self) -> str:
        self._clock += _ROW_GAP
        return self._clock.strftime("%Y-%m-%dT%H:%M:%S.000Z")

    def append(self, row: Json, path: Path | None = None) -> None:
        path = path or self.transcript
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            file.write(json.dumps(row, separators=(",", ":")).encode() + b"\n")
