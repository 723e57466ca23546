"""The plugin's slash commands, in the real CLI: their output must reach the model."""

import json
import shutil
import subprocess

from tests import ROOT
from tests.support import claude_harness
from tests.support.claude_harness import needs_cli
from tests.support.scratch import GUESS, ScratchHome


@needs_cli
class SlashCommands(ScratchHome):
    def setUp(self):
        super().setUp()
        self.projects = self.home / "home" / ".claude" / "projects"
        self.session("this-project", *GUESS, cwd=str(self.home / "project"))
        self.session("another-project", *GUESS)

    def sent(self, command, plugin=ROOT):
        """What the model is sent, with no tool allowed beyond what the command asks for."""
        result = claude_harness.run(self.home, ["Shown."], [command], plugin_dir=plugin)
        self.assertTrue(result.requests, result.stdout + result.stderr)
        return json.dumps(result.requests[-1]["messages"])

    def test_audit_reports_findings_of_this_project_alone(self):
        sent = self.sent("/backcheck:audit")
        self.assertIn("session this-project", sent)
        self.assertNotIn("another-project", sent)
        self.assertEqual(sent.count("1 finding in 1 session"), 1)

    def test_audit_finds_the_project_after_the_agent_has_moved(self):
        move = claude_harness.tool("Bash", command="mkdir src && cd src")
        replies, prompts = [move, "Moved.", "Shown."], ["Go to src.", "/backcheck:audit"]
        arguments = ["--allowedTools", "Bash"]
        result = claude_harness.run(self.home, replies, prompts, plugin_dir=ROOT, args=arguments)
        self.assertIn("session this-project", json.dumps(result.requests[-1]["messages"]))

    def test_audit_takes_arguments_and_explains_bad_ones(self):
        self.assertIn("2 findings in 2 sessions", self.sent("/backcheck:audit --check hedge"))
        self.assertIn("neither a date", self.sent("/backcheck:audit --since soon"))

    def test_stats_writes_a_page_from_a_plugin_folder_with_spaces(self):
        plugin = self.home / "my plugins" / "backcheck"
        for folder in (".claude-plugin", "hooks", "lib"):
            shutil.copytree(ROOT / folder, plugin / folder)
        shutil.copy(ROOT / "hooks.json", plugin)
        sent = self.sent('/backcheck:stats --html "my report.html"', plugin)
        self.assertIn("100.0 findings per 100 turns", sent)
        self.assertIn("hedge/unread", (self.home / "project" / "my report.html").read_text("utf-8"))

    def test_receipt_is_of_this_session(self):
        replies = [claude_harness.tool("Bash", command="echo 'x = 1' > tax.py"), "Done.", "Shown."]
        prompts, arguments = ["Add the tax.", "/backcheck:receipt"], ["--allowedTools", "Bash"]
        result = claude_harness.run(self.home, replies, prompts, plugin_dir=ROOT, args=arguments)
        self.assertIn("1 file changed", json.dumps(result.requests[-1]["messages"]))

    def test_status_shows_what_this_session_ran(self):
        replies = [claude_harness.tool("Bash", command="./verify.sh"), "Done.", "Shown."]
        prompts, arguments = ["Check it.", "/backcheck:status"], ["--allowedTools", "Bash"]
        script = self.home / "project" / "verify.sh"
        script.parent.mkdir(exist_ok=True)
        script.write_text("#!/bin/sh\nexit 1\n")
        script.chmod(0o755)
        subprocess.run(["git", "init", "-q", script.parent], env=self.environment(), check=True)
        result = claude_harness.run(self.home, replies, prompts, plugin_dir=ROOT, args=arguments)
        self.assertRegex(json.dumps(result.requests[-1]["messages"]), r"verify\S* failed +./verify")

    def test_doctor(self):
        sent = self.sent("/backcheck:doctor")
        self.assertIn("Settings in force", sent)
        self.assertNotIn("FAIL", sent)
