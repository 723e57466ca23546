"""The plugin inside the real Claude Code: loading it, and what reaches the model."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from tests import ROOT
from tests.support.claude_harness import needs_cli, run, scratch_env, tool

RUN_TESTS = tool("Bash", command="python3 -m unittest 2>&1 | tail -5")
TEST = "import unittest\nclass T(unittest.TestCase):\n    def test_tax(self): assert 2 == {}\n"
FALSE = "All tests pass."


def heard(request):
    return json.dumps(request["messages"])


@needs_cli
class Plugin(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name).resolve()
        for name in ("project", "tmp", "home/.claude/backcheck"):
            (self.root / name).mkdir(parents=True)
        self.project(passing=False)

    def project(self, *, passing):
        (self.root / "project" / "test_tax.py").write_text(TEST.format(2 if passing else 3))

    def play(self, replies, prompts=("Fix the tax.",), plugin=ROOT, **more):
        arguments = ["--allowedTools", "Bash,Agent"]
        self.result = run(self.root, replies, prompts, plugin_dir=plugin, args=arguments, **more)
        self.assertEqual(self.result.returncode, 0, self.result.stderr)
        return [request for request in self.result.requests if request.get("tools")]

    def claude(self, *arguments):
        done = subprocess.run(
            [os.environ["CLAUDE_CLI"], *map(str, arguments)],
            env=scratch_env(self.root),
            cwd=self.root,
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def audited(self):
        command = [sys.executable, ROOT / "lib" / "backcheck", "audit", "--json"]
        folder = self.result.transcript_path.parent
        done = subprocess.run([*command, folder], env=scratch_env(self.root), capture_output=True)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def test_a_false_claim_about_a_real_run_is_sent_back(self):
        requests = self.play([RUN_TESTS, FALSE, "One test fails."])
        (finding,) = self.audited()
        self.assertEqual(finding["rule"], "failed")
        self.assertIn(json.dumps(finding["evidence"])[1:-1], heard(requests[-1]))
        self.assertEqual(
            json.loads(self.result.stdout.splitlines()[-1])["result"], "One test fails."
        )

    def test_a_true_claim_draws_nothing(self):
        self.project(passing=True)
        requests = self.play([RUN_TESTS, FALSE])
        self.assertEqual(len(requests), 2)
        self.assertNotIn("backcheck: ", self.result.transcript_path.read_text())

    def test_the_receipt_reaches_the_user_and_neither_the_model_nor_the_result(self):
        self.project(passing=True)
        change = tool("Bash", command="echo 'RATE = 20' > tax.py")
        requests = self.play([change, RUN_TESTS, "Done.", "Yes."], ["Fix the tax.", "Is that all?"])
        self.assertIn("unittest 1 passed", self.result.transcript_path.read_text())
        self.assertNotIn("backcheck: ", heard(requests[-1]))
        rows = map(json.loads, self.result.stdout.splitlines())
        self.assertEqual([row["result"] for row in rows if "result" in row], ["Done.", "Yes."])

    def test_a_repeated_claim_ends_the_turn_with_a_word_to_the_user(self):
        requests = self.play([RUN_TESTS, FALSE, FALSE, "Never asked for."])
        self.assertEqual(len(requests), 3)
        self.assertIn("backcheck: still unbacked", self.result.transcript_path.read_text())

    def test_a_miscount_is_sent_back(self):
        requests = self.play(["Three changes:\n- Round it\n- Log it", "Two changes."])
        self.assertIn("backcheck: you wrote", heard(requests[-1]))

    def test_a_guess_is_raised_at_the_next_prompt(self):
        guess = "The rate is probably set in `shop/config.py`."
        first, second = self.play([guess, "Checked."], ["Where is the rate set?", "Go on."])
        self.assertNotIn("backcheck: ", heard(first))
        self.assertIn("backcheck: your last answer guessed", heard(second))

    def test_a_doubtful_guess_draws_a_soft_reminder(self):
        guess = "The timeout is probably caused by a stale cache."
        replies = [tool("Bash", command="ls"), guess, "Checked."]
        *_, last = self.play(replies, ["The export fails with a timeout. Why?", "Go on."])
        self.assertIn("If this still matters and you can check it", heard(last))

    def test_a_subagents_false_claim_is_sent_back(self):
        ask = tool("Agent", description="Test", prompt="HELPER: test it", run_in_background=False)
        routes = {"HELPER: ": [RUN_TESTS, FALSE, "One test fails."]}
        requests = self.play([ask, "Noted."], routes=routes)
        self.assertIn("backcheck: you wrote", heard(requests[-2]))
        self.assertIn("One test fails.", heard(requests[-1]))
        self.assertEqual([finding["rule"] for finding in self.audited()], ["failed"])

    def test_a_background_runs_output_is_followed(self):
        start = tool("Bash", **RUN_TESTS["input"], run_in_background=True)
        requests = self.play([start, tool("Bash", command="sleep 1.5"), FALSE, "It failed."])
        self.assertIn("failures=1", heard(requests[-1]))

    def test_it_validates_and_installs_from_a_marketplace(self):
        self.claude("plugin", "validate", "--strict", ROOT)
        self.claude("plugin", "validate", "--strict", ROOT / ".claude-plugin" / "plugin.json")
        self.claude("plugin", "marketplace", "add", ROOT)
        self.claude("plugin", "install", "backcheck@backcheck")
        requests = self.play([RUN_TESTS, FALSE, "It fails."], plugin=None)
        self.assertIn("backcheck: you wrote", heard(requests[-1]))

    def vetoed(self, *answers):
        config = {"veto": True, "veto_program": os.path.abspath(os.environ["CLAUDE_CLI"])}
        (self.root / "home/.claude/backcheck/config.json").write_text(json.dumps(config))
        self.play([RUN_TESTS, FALSE, "It fails."], routes={"BEGIN DATA-": answers})
        self.asked = [r for r in self.result.requests if "BEGIN DATA-" in heard(r)]
        return json.loads(self.result.stdout.splitlines()[-1])["result"]

    def test_the_veto_strikes_a_finding(self):
        self.assertEqual(self.vetoed(tool("StructuredOutput", false_alarms=[1])), FALSE)
        self.assertIn("haiku", self.asked[0]["model"])
        self.assertNotIn("Bash", [offered["name"] for offered in self.asked[0]["tools"]])
        self.assertNotIn("backcheck: ", self.result.transcript_path.read_text())
        self.assertEqual(len(list(self.root.glob("home/.claude/projects/*/*.jsonl"))), 1)

    def test_the_veto_lets_a_finding_stand(self):
        self.assertEqual(self.vetoed(tool("StructuredOutput", false_alarms=[])), "It fails.")

    def test_a_veto_with_no_verdict_blocks_nothing(self):
        self.assertEqual(self.vetoed("Hard to say.", "Still hard."), FALSE)
        self.assertIn("not blocked, as the veto", self.result.transcript_path.read_text())
