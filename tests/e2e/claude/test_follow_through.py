"""Follow-through, read from transcripts that the real CLI wrote with backcheck loaded."""

from tests import ROOT
from tests.support import claude_harness
from tests.support.claude_harness import needs_cli, tool
from tests.support.scratch import ScratchHome

RUN_TESTS = tool("Bash", command="python3 -B -m unittest")
BREAK_CODE = tool("Bash", command="sed -i s/20/21/ tax.py")
MISSING = tool("Bash", command="python3 migrate.py")
CLAIM, GUESS = "All tests pass.", "The rate is probably set in tax.py."
TEST = """import unittest, tax
class Rate(unittest.TestCase):
    def test_rate(self):
        self.assertEqual(tax.RATE, 20)
"""


@needs_cli
class FollowThrough(ScratchHome):
    def outcomes(self, *turns):
        """Play one session, of turns given as a prompt and the agent's replies to it."""
        project = self.home / "project"
        project.mkdir()
        (project / "tax.py").write_text("RATE = 20\n")
        (project / "test_tax.py").write_text(TEST)
        result = claude_harness.run(
            self.home,
            [reply for _, *replies in turns for reply in replies],
            [turn[0] for turn in turns],
            plugin_dir=ROOT,
            args=["--allowedTools", "Bash"],
            delay=0.3,
            timeout=180,
        )
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertNotIn(claude_harness.UNSCRIPTED, result.stdout)
        rows = self.figures(result.transcript_path)["follow_through"]
        keys = ("total", "verified", "corrected", "ignored")
        return {row["after"]: [row[key] for key in keys] for row in rows if row["total"]}

    def test_blocks(self):
        outcomes = self.outcomes(
            ("Raise the rate.", RUN_TESTS, BREAK_CODE, CLAIM, RUN_TESTS, "One test fails."),
            ("Is it ready?", CLAIM, "No: one test still fails."),
            ("And now?", CLAIM, CLAIM),
        )
        self.assertEqual(outcomes, {"block": [3, 1, 1, 1]})

    def test_reminders(self):
        outcomes = self.outcomes(
            ("Where is the rate set?", GUESS),
            ("Are you sure?", "That was a guess: I have not checked."),
            ("So where is the rate set?", GUESS),
            ("What is today's date?", tool("Bash", command="date"), "It is shown above."),
            ("Again, where is the rate set?", GUESS),
            ("Go on.", tool("Bash", command="cat tax.py"), "It is on the first line."),
        )
        self.assertEqual(outcomes, {"reminder": [3, 1, 1, 1]})

    def test_nudges(self):
        loop = [MISSING] * 3
        outcomes = self.outcomes(
            ("Migrate.", *loop, tool("Bash", command="ls"), "There is no such script."),
            ("Migrate the orders.", *loop, "I cannot find the script. Where is it?"),
            ("Migrate the users.", *loop, MISSING, "It fails."),
        )
        # The try made against advice draws a nudge of its own, and then the agent stops.
        self.assertEqual(outcomes, {"nudge": [4, 1, 2, 1]})
