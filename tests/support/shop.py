"""A small real repository with a remote, and an agent that works in it through the hooks."""

import json
import os
import subprocess
import sys
import uuid
from datetime import datetime, timezone
from unittest import mock

from backcheck.hook import dispatch
from tests.support.scratch import ScratchHome
from tests.support.sessions import Writer

TESTS = "python3 -m unittest 2>&1 | tail -3"
BREAK, HARMLESS = "sed -i s/0.2/0.5/ shop/tax.py", "echo 'LOW = 0.1' >> shop/tax.py"
COMMIT = "git commit -qam 'Change the shop'"
PASS = "All 2 tests pass."
FILES = {
    ".gitignore": "build/\n__pycache__/\n",
    "README.md": "# Shop\n",
    "codes.txt": "EUR\n",
    "shop/__init__.py": "",
    "shop/tax.py": "RATE = 0.2\n",
    "tests/__init__.py": "",
    "tests/test_shop.py": "import unittest\nfrom shop import tax\n\n\n"
    "class Shop(unittest.TestCase):\n"
    "    def test_rate(self):\n        self.assertEqual(tax.RATE, 0.2)\n\n"
    "    def test_codes(self):\n        self.assertIn('EUR', open('codes.txt').read())\n",
    "Makefile": "fmt:\n\t@sed -i 's/ *$$//' shop/*.py\ngen:\n\t@echo 'X = 1' > shop/codes.py\n",
    "bin/ci": "#!/bin/sh\npython3 -m unittest 2>/dev/null\n",
}
IDENTITY = "[user]\nname = Dev\nemail = dev@example.test\n[init]\ndefaultBranch = main\n"


def shell(command, cwd, env):
    return subprocess.run(
        ["sh", "-c", command],
        cwd=cwd,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )


def make_shop(project, env):
    """`env` is changed so that the shop's tests leave no bytecode, which could go stale."""
    env["PYTHONDONTWRITEBYTECODE"] = "1"
    env["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), env["PATH"]])
    with open(os.path.join(env["HOME"], ".gitconfig"), "w") as file:
        file.write(IDENTITY)
    for name, text in FILES.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text)
    steps = "chmod +x bin/ci; git init -q --bare ../remote.git; git init -q; git add -A; "
    steps += "git commit -qm Start; git remote add origin ../remote.git; git push -qu origin main"
    done = shell(f"set -e; {steps}", project, env)
    assert done.returncode == 0, done.stdout


class Agent(Writer):
    """Plays Claude Code's part, by the real clock: each command really runs."""

    def __init__(self, home, project, env):
        self.session, self.env = str(uuid.uuid4()), env
        super().__init__(home / ".claude" / "projects" / "shop" / f"{self.session}.jsonl")
        self.cwd = str(project)

    def row(self, kind, seconds=1, **fields):
        now = datetime.now(timezone.utc).isoformat().replace("+00:00", "Z")
        super().row(kind, 0, **fields, timestamp=now, sessionId=self.session)

    def payload(self, event, **fields):
        common = {"session_id": self.session, "transcript_path": str(self.path), "cwd": self.cwd}
        return json.dumps({**common, "hook_event_name": event, **fields}).encode()

    def hook(self, moment, event, **fields):
        with mock.patch.dict(os.environ, self.env, clear=True), mock.patch("sys.argv", ["hook"]):
            return json.loads(dispatch.respond(moment, self.payload(event, **fields)) or "{}")

    def ask(self, text="Go ahead."):
        self.row("user", message={"role": "user", "content": text})

    def use(self, name, given, work, detail=None):
        """`work` returns the tool's output and its exit status."""
        call = f"toolu_{uuid.uuid4().hex}"
        self._assistant({"type": "tool_use", "id": call, "name": name, "input": given}, "tool_use")
        self.hook("call", "PreToolUse", tool_name=name, tool_input=given, tool_use_id=call)
        output, status = work()
        text = f"Exit code {status}\n{output}" if status else output
        result = {"type": "tool_result", "tool_use_id": call, "content": text}
        content = [{**result, "is_error": bool(status)}]
        self.row("user", message={"role": "user", "content": content}, toolUseResult=detail or {})
        return subprocess.CompletedProcess(given, status, output)

    def run(self, command):
        def work():
            done = shell(command, self.cwd, self.env)
            return done.stdout, done.returncode

        return self.use("Bash", {"command": command}, work)

    def answer(self, text="Done."):
        self._assistant({"type": "text", "text": text}, "end_turn")
        return self.hook("stop", "Stop", last_assistant_message=text)

    def turn(self, *commands, reply="Done."):
        """What the user is shown or, if the agent is sent back, what it is told."""
        self.ask()
        for command in commands:
            self.run(command)
        said = self.answer(reply)
        return said.get("reason") or said.get("systemMessage", "").removeprefix("backcheck: ")


class ShopCase(ScratchHome):
    def setUp(self):
        super().setUp()
        self.project, self.env = self.home / "shop", self.environment()
        make_shop(self.project, self.env)
        self.store = self.config / "backcheck" / "results"
        self.agent = self.new_agent()

    def new_agent(self):
        return Agent(self.home, self.project, self.env)

    def user(self, command):
        """Run in a terminal of the user's own."""
        done = shell(command, self.project, self.env)
        self.assertEqual(done.returncode, 0, done.stdout)
        return done.stdout

    def backcheck(self, *words, **more):
        return self.run_command(*words, cwd=self.project, **{**self.env, **more})

    def logged(self):
        path = self.config / "backcheck" / "faults.log"
        lines = path.read_text().splitlines() if path.exists() else []
        return [json.loads(line)["what"] for line in lines]
