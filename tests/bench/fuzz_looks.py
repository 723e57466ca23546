"""Fuzzes the readers of git's output, or of the store of results. Needs atheris and git.

python3 -m tests.bench.fuzz_looks git|store -max_total_time=600 -timeout=5

A session is played once in a real repository. Each input then changes bytes in what git printed, or
in the store's files, and runs the Stop and `status` again. Neither may crash, and a damaged store
may lose a result but never show a new one.
"""

import argparse
import contextlib
import io
import json
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import atheris

with atheris.instrument_imports(include=["backcheck"]):
    from backcheck.commands import status
    from backcheck.evidence import git_state, kept_runs, observed  # noqa: F401
    from backcheck.hook import stop  # noqa: F401
    from backcheck.repository import git, work_tree  # noqa: F401
    from backcheck.store import log

from tests.support.shop import BREAK, COMMIT, HARMLESS, TESTS, Agent, make_shop

REPLY = "All 2 tests pass. I committed and pushed it."
PIECES = [b"", b"\0", b"\t", b"\n", b" ", b" 0\t", b"../", b"/", b"-", b"\xff", b"9" * 400, b"="]


def changed(originals, data):
    """Each few bytes put a piece, a byte or a copied stretch in the place of another stretch."""
    texts, source = dict(originals), atheris.FuzzedDataProvider(data[:96])
    while source.remaining_bytes():
        name = source.PickValueInList(list(texts))
        text = texts[name]
        start, other = (source.ConsumeIntInRange(0, len(text)) for _ in "ab")
        length = source.PickValueInList([0, 1, 2, 8, 41, len(text)])
        new = source.PickValueInList([*PIECES, source.ConsumeBytes(1), text[other : other + 60]])
        texts[name] = text[:start] + new + text[start + length :]
    return texts


def reraise(_where, error, _label=""):
    raise error


class Session:
    def __init__(self, home):
        env = {"HOME": str(home), "PATH": os.environ["PATH"]}
        make_shop(home / "shop", env)
        os.environ.clear()
        os.environ.update(env)
        os.chdir(home / "shop")
        self.agent, self.store = Agent(home, home / "shop", env), home / ".claude" / "backcheck"
        self.agent.turn(HARMLESS, TESTS, "make gen", "./bin/ci")
        self.agent.ask()
        for command in ("make fmt", TESTS, COMMIT, "git push -q", BREAK):
            self.agent.run(command)
            time.sleep(0.1)  # no agent makes its next call sooner
        self.agent.row("assistant", message={"content": [{"type": "text", "text": REPLY}]})
        self.files = {path: path.read_bytes() for path in self.store.rglob("*") if path.is_file()}
        self.moves, self.printed = home / "shop" / ".git" / "logs" / "HEAD", {}
        with mock.patch.object(git, "_run", self.recording(git._run)):
            self.passed = self.replay(self.files)
        self.printed[self.moves] = self.moves.read_bytes()
        assert self.replay(self.files, self.printed) == self.passed

    def recording(self, run):
        def record(argv, seconds):
            code, self.printed[tuple(argv[-4:])] = run(argv, seconds)
            return code, self.printed[tuple(argv[-4:])]

        return record

    def replay(self, files, printed=None):
        """The checks that `status` then shows as passed."""
        shutil.rmtree(self.store)
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        with contextlib.ExitStack() as stack:
            if printed:
                self.moves.write_bytes(printed[self.moves])
                answer = lambda argv, _: (0, printed.get(tuple(argv[-4:]), b""))  # noqa: E731
                stack.enter_context(mock.patch.object(git, "_run", answer))
            stack.enter_context(mock.patch.object(log, "fault", reraise))
            shown = stack.enter_context(contextlib.redirect_stdout(io.StringIO()))
            self.agent.hook("stop", "Stop", last_assistant_message=REPLY)
            with contextlib.suppress(OSError):  # the command's way to say that it cannot tell
                status.run(argparse.Namespace(json=True))
        checks = json.loads(shown.getvalue() or '{"checks": []}')["checks"]
        return {check["command"] for check in checks if check["state"] == "passed"}

    def fuzz_git(self, data):
        self.replay(self.files, changed(self.printed, data))

    def fuzz_store(self, data):
        assert self.replay(changed(self.files, data), self.printed) <= self.passed


def main():
    with tempfile.TemporaryDirectory() as home:
        reader = getattr(Session(Path(home)), f"fuzz_{sys.argv.pop(1)}")
        atheris.Setup(sys.argv, reader)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
