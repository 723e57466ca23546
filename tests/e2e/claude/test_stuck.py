"""The stuck check inside the real Claude Code. CLAUDE_CLI may name an old version."""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from tests import ROOT
from tests.support.claude_harness import needs_cli, run, scratch_env, tool

BATCH_EVENT = (2, 1, 118)
CONTEXT_ON_FAILURE = (2, 1, 117)  # 2.1.101 drops what a hook says about a call that fails
FAILING = tool("Bash", command="ls missing-folder")
NUDGE = re.compile(r"backcheck: this is try (\d+) of (\S+)")


def nudges(request):
    """The (try, first word of the call) of each nudge that the model has been sent."""
    return [(int(n), call) for n, call in NUDGE.findall(json.dumps(request["messages"]))]


@needs_cli
class Stuck(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name).resolve()
        self.file = self.root / "project" / "tax.py"
        self.file.parent.mkdir()
        self.file.write_text("rate = 0.2\n")
        self.read = tool("Read", file_path=str(self.file))
        self.miss = tool("Edit", file_path=str(self.file), old_string="rate=1", new_string="rate=2")

    def play(self, replies, prompts=("Fix the rate.",), allowed="Bash,Read,Edit,Agent", **more):
        arguments = ["--allowedTools", allowed]
        self.result = run(
            self.root, replies, prompts, plugin_dir=ROOT, args=arguments, delay=0.3, **more
        )
        self.assertEqual(self.result.returncode, 0, self.result.stderr)
        return [request for request in self.result.requests if request.get("tools")]

    def needs_version(self, oldest):
        command = [os.environ["CLAUDE_CLI"], "--version"]
        said = subprocess.check_output(command, env=scratch_env(self.root), text=True)
        if tuple(map(int, said.split()[0].split("."))) < oldest:
            self.skipTest(f"needs Claude Code {'.'.join(map(str, oldest))}")

    def audited(self):
        done = subprocess.run(
            [sys.executable, "-m", "backcheck", "audit", "--json", self.result.transcript_path],
            env={**scratch_env(self.root), "PYTHONPATH": str(ROOT / "lib")},
            cwd=self.root,
            capture_output=True,
            text=True,
        )
        said = [json.loads(line)["evidence"] for line in done.stdout.splitlines()]
        return nudges({"messages": [f"backcheck: {evidence}" for evidence in said]})

    def test_the_nudge_reaches_the_model_and_a_prompt_resets_it(self):
        self.needs_version(CONTEXT_ON_FAILURE)
        replies = [*[FAILING] * 5, "It fails.", FAILING, FAILING, "Still."]
        requests = self.play(replies, ["List it.", "Look again."])
        self.assertEqual([len(nudges(r)) for r in requests], [0, 0, 0, 1, 2, 2, 2, 2, 2])
        self.assertEqual(nudges(requests[-1]), [(3, "`ls"), (4, "`ls")])
        self.assertEqual(self.audited(), nudges(requests[-1]))

    def test_the_permission_prompt_stays(self):
        requests = self.play([*[tool("Bash", command="touch made")] * 3, "No."], allowed="Read")
        self.assertEqual(nudges(requests[-1]), [(3, "`touch")])
        self.assertFalse((self.file.parent / "made").exists())

    def test_rejected_edits_with_nothing_between(self):
        self.needs_version(BATCH_EVENT)
        requests = self.play([self.read, *[self.miss] * 3, "I cannot."])
        self.assertEqual(nudges(requests[-1]), [(3, "Edit")])
        self.assertEqual(self.audited(), [(3, "Edit")])

    def test_rejected_edits_with_reads_between(self):
        requests = self.play([*[self.read, self.miss] * 3, self.read, "I cannot."])
        self.assertEqual(nudges(requests[-1]), [(3, "Edit")])
        self.assertEqual(self.audited(), [(3, "Edit")])

    def test_subagents_are_counted_apart(self):
        self.needs_version(CONTEXT_ON_FAILURE)
        helper = tool("Agent", description="Look", prompt="HELPER: look.", run_in_background=False)
        routes = {"HELPER": [*[FAILING] * 3, "Not there."]}
        requests = self.play([FAILING, FAILING, helper, FAILING, "Gone."], routes=routes)
        inner = [r for r in requests if "HELPER" in json.dumps(r["messages"][0])]
        self.assertEqual([nudges(r) for r in inner], [[], [], [], [(3, "`ls")]])
        self.assertEqual(nudges(requests[-1]), [])

    def test_the_manifest_is_valid(self):
        self.needs_version(BATCH_EVENT)
        manifest = ROOT / ".claude-plugin" / "plugin.json"
        done = subprocess.run(
            [os.environ["CLAUDE_CLI"], "plugin", "validate", manifest],
            env=scratch_env(self.root),
            cwd=self.root,
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
