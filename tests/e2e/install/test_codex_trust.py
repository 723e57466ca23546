"""Doctor's idea of what Codex trusts, against the real Codex."""

import json
import os
import shutil
import subprocess

from tests.support.home import HomeTest, needs

CLI = os.environ.get("CODEX_CLI", "")


@needs(CLI, "CODEX_CLI does not name the Codex CLI")
class TrustTest(HomeTest):
    def listed(self):
        """The hooks as Codex lists them for review. It runs with no network."""
        offline = ["unshare", "-n" if os.geteuid() == 0 else "-rn"]
        node = os.path.dirname(shutil.which("node"))
        with subprocess.Popen(
            [*offline, os.path.abspath(CLI), "app-server"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self.project,
            env={**self.env, "PATH": f"{node}:{self.env['PATH']}"},
        ) as server:
            client = {"clientInfo": {"name": "test", "version": "1"}}
            for request in (
                {"id": 1, "method": "initialize", "params": client},
                {"method": "initialized"},
                {"id": 2, "method": "hooks/list", "params": {"cwds": [str(self.project)]}},
            ):
                server.stdin.write(json.dumps(request).encode() + b"\n")
            server.stdin.flush()
            reply = next(line for line in map(json.loads, server.stdout) if line.get("id") == 2)
            server.communicate()
        return reply["result"]["data"][0]["hooks"]

    def trusted(self):
        return [hook["trustStatus"] == "trusted" for hook in self.listed()].count(True)

    def agree(self):
        """Save what Codex saves when the user trusts every hook."""
        agreed = (
            f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n'
            for hook in self.listed()
        )
        self.write(self.home / ".codex" / "config.toml", "".join(agreed))

    def test_a_hook_that_came_after_ours_is_still_trusted_once_ours_are_gone(self):
        self.quickly("install", "--host", "codex")
        fields = json.loads((path := self.home / ".codex" / "hooks.json").read_bytes())
        fields["hooks"]["PreToolUse"].append({"hooks": [{"type": "command", "command": "true"}]})
        self.write(path, fields)
        self.agree()
        self.quickly("uninstall", "--host", "codex")
        self.assertEqual([hook["trustStatus"] for hook in self.listed()], ["trusted"])

    def test_doctor_agrees_with_codex_before_and_after_an_upgrade(self):
        theirs = {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}
        self.write(self.home / ".codex" / "hooks.json", {"hooks": theirs})
        self.quickly("install", "--host", "codex")
        self.assertEqual(self.trusted(), 0)
        self.assertIn("not trusted", self.quickly("doctor", "--host", "codex", status=1))
        self.agree()
        (self.bin / "python3").rename(self.bin / "python")
        self.call("python", self.own, "install", "--host", "codex")
        self.assertEqual(self.trusted(), 5)
        self.assertIn(
            "you have trusted", self.call("python", self.own, "doctor", "--host", "codex")
        )
