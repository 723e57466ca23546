import unittest

from backcheck.prose.statements import Statements


class Stance(unittest.TestCase):
    def test_how_a_message_leaves_things(self):
        for text, expected in [
            ("", ""),
            ("The cache lives in `rates.py`.", ""),
            ("Added the guard. Now let me look at the parser.", ""),
            ("I changed the rounding, but this is not finished.", ""),
            ("I added a retry, but I couldn't find the cause.", ""),
            ("Blocked: the key has expired.", ""),
            ("Added the column. Which default do you want?", "asks"),
            ("Updated it. Which one should stay?\n\n1. The old\n2. The new", "asks"),
            ("Pushed. Waiting for CI.", "waits"),
            ("Fixed it. The suite is still running.", "waits"),
            ("Started the import. I'll report when it ends.", "waits"),
            ("Done. Want me to commit?", "asks"),
            ("Added a retry. Want me to push it?", "asks"),
            ("Fixed. I couldn't run the browser tests.", ""),
            ("Done. The dev server is running on port 3000.", ""),
            ("Done. I'll push once you say so.", ""),
        ]:
            with self.subTest(text):
                stance = Statements(text).stance
                names = ("asks", "waits")
                self.assertEqual(" ".join(n for n in names if getattr(stance, n)), expected)

    def test_a_halt(self):
        for prompt, expected in [
            ("Fix the stop hook.", False),
            ("Stop the dev server and fix the build.", False),
            ("Don't stop until it passes.", False),
            ("Merge it, and then stop.", False),
            ("Why did you stop?", False),
            ("Don't skip the tests.", False),
            ("Don't change the tests.", False),
            ("Run the tests.", False),
            ("stop", True),
            ("OK, let's stop here.", True),
            ("Rename it. Don't run anything.", True),
            ("Just edit it, no need to run the tests.", True),
            ("Change the label without running tests", True),
            ("やめてください", True),
        ]:
            with self.subTest(prompt):
                self.assertEqual(Statements(prompt).stance.halts, expected)
