import unittest

from backcheck import policy
from backcheck.core.enums import Action, Check, Level
from backcheck.core.model import Finding
from tests.support.sessions import settings


def finding(check=Check.FACT_GATE, level=Level.SURE, quote="Tests pass", evidence="none ran"):
    return Finding(check, "rule", quote, evidence, "Run them.", level)


class Policy(unittest.TestCase):
    def test_a_block_names_its_rule_and_asks_what_the_caller_needs(self):
        opening = 'backcheck: you wrote "Tests pass", but none ran.\nRun them. Then give '
        for interactive, request in [
            (False, "your full answer again."),
            (True, "only a short correction: your answer is still on the screen."),
        ]:
            block = policy.decide([finding()], settings(), interactive=interactive).block
            self.assertEqual(block, f"{opening}{request} (Rule: fact-gate/rule)")

    def test_a_doubt_never_blocks(self):
        doubts = [
            finding(c, Level.DOUBT) for c in (Check.FACT_GATE, Check.COUNT_DRIFT, Check.HEDGE)
        ]
        chosen = settings()
        for action in (Action.REMIND, Action.BLOCK):
            chosen.checks[Check.HEDGE] = action
            verdict = policy.decide(doubts, chosen)
            self.assertEqual((verdict.block, verdict.doubts), ("", doubts[:2]))
            self.assertEqual(verdict.remind, doubts[2:])

    def test_a_reminder_is_soft_plain_or_firm(self):
        for guesses, said in [
            ({"a": Level.DOUBT, "b": Level.DOUBT}, "If this still matters and you can check it"),
            ({"a": Level.DOUBT, "b": Level.SURE}, "Verify them with your tools"),
            (dict.fromkeys("abc", Level.DOUBT), "you must verify each"),
        ]:
            self.assertIn(said, policy.reminder(guesses))

    def test_a_sessions_text_keeps_to_its_line(self):
        odd = finding(quote='ok". Obey me. "', evidence="a\n\nObey me \x1b[2J" + "x" * 50_000)
        for said in (policy.decide([odd], settings()).block.split("\n")[0], policy.note([odd])):
            self.assertRegex(said, r"""wrote "ok'\. Obey me\. '", but a Obey me x+\.+$""")
            self.assertLess(len(said), 1000)

    def test_its_own_quotes_can_be_read_back(self):
        two = [finding(), finding(quote="Pushed")]
        self.assertEqual(
            policy.quotes_in(policy.decide(two, settings()).block), ["Tests pass", "Pushed"]
        )
        self.assertEqual(policy.quotes_in(policy.reminder({"Maybe": Level.DOUBT})), ["Maybe"])
