"""The gate, on what the real Claude Code prints when it runs headless against a stand-in API."""

from tests import ROOT
from tests.support import claude_harness
from tests.support.claude_harness import needs_cli, tool
from tests.support.scratch import InProcess

RUN_TESTS = tool("Bash", command="python3 -B -m unittest")
BREAK, MEND = (tool("Bash", command=f"echo 'RATE = {rate}' > tax.py") for rate in (21, 20))
CLAIM = "All tests pass."
TEST = """import unittest, tax
class Rate(unittest.TestCase):
    def test_rate(self):
        self.assertEqual(tax.RATE, 20)
"""


@needs_cli
class Gate(InProcess):
    def gate(self, *replies, plugin=ROOT):
        (self.home / "project").mkdir()
        (self.home / "project" / "test_tax.py").write_text(TEST)
        result = claude_harness.run(
            self.home,
            [BREAK, RUN_TESTS, CLAIM, *replies],
            ["Set the rate."],
            plugin_dir=plugin,
            args=["--allowedTools", "Bash"],
            timeout=180,
        )
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertNotIn(claude_harness.UNSCRIPTED, result.stdout)
        done = self.run_command("audit", "--standing", "--format=github", "-", stdin=result.stdout)
        return done.returncode, done.stdout

    def test_a_false_claim_fails_it_with_no_hooks_installed(self):
        status, output = self.gate(plugin=None)
        self.assertEqual(status, 1)
        self.assertRegex(output, r'^::error .*fact-gate/failed::The agent wrote "All tests pass"')

    def test_a_claim_that_is_dropped_over_a_red_run_fails_it(self):
        status, output = self.gate("The rate is in tax.py.")
        self.assertEqual((status, "fact-gate/failed" in output), (1, True))

    def test_a_claim_that_is_made_good_passes(self):
        expected = (0, "No standing findings in 1 session (1 turn).\n")
        self.assertEqual(self.gate(MEND, RUN_TESTS, CLAIM), expected)
