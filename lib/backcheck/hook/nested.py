"""One question to a model, through the user's own Claude Code and its login."""

from __future__ import annotations

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping

LIMIT_SECONDS = 60  # the Stop hook is registered with 75
NOT_FOUND, TIMED_OUT, FAILED, NO_VERDICT = (
    "could not find its program", "timed out", "failed", "gave no verdict",
)  # fmt: skip


class NoAnswerError(Exception):
    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


def ask(
    program: str, instructions: str, question: str, schema: Mapping[str, object]
) -> dict[str, object]:
    """The model's answer, in the shape of `schema`."""
    command = [
        locate(program), "-p", "--model", "haiku", "--safe-mode", "--tools", "",
        "--system-prompt", instructions, "--no-session-persistence",
        "--output-format", "json", "--json-schema", json.dumps(schema),
    ]  # fmt: skip
    try:
        result = json.loads(_run(command, question))
    except (OSError, ValueError) as error:
        raise NoAnswerError(FAILED) from error
    answer = result.get("structured_output") if isinstance(result, dict) else None
    if not isinstance(answer, dict):
        raise NoAnswerError(NO_VERDICT)
    return answer


def locate(program: str) -> str:
    """Never a file that is found relative to the working folder, which a project controls."""
    found = shutil.which(os.path.expanduser(program))
    if not (found and os.path.isabs(found)):
        raise NoAnswerError(NOT_FOUND)
    return found


def _run(command: list[str], question: str) -> bytes:
    # Safe mode still runs managed hooks, so the child is also told to keep backcheck off.
    environment = {**os.environ, "BACKCHECK": "off"}
    with tempfile.TemporaryDirectory() as empty:
        child = subprocess.Popen(
            command,
            cwd=empty,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            output, _ = child.communicate(question.encode(), timeout=LIMIT_SECONDS)
        except subprocess.TimeoutExpired as error:
            _end(child)
            raise NoAnswerError(TIMED_OUT) from error
    if child.returncode:
        raise NoAnswerError(FAILED)
    return output


def _end(child: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        child.kill()
    else:
        os.killpg(child.pid, signal.SIGKILL)
    child.wait()
    for pipe in (child.stdin, child.stdout):
        if pipe:
            pipe.close()
