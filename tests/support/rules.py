"""The form of the fact-gate's tables. A case is a reply, and the steps that came before it."""

import unittest

from tests.support.sessions import reply_findings


class Rule(unittest.TestCase):
    def quiet(self, *cases, **settings):
        """None of these is blocked."""
        for text, *steps in cases:
            with self.subTest(text=text, steps=[step.get("input", step) for step in steps]):
                found = reply_findings("fact-gate", text, *steps, **settings)
                self.assertEqual([f.evidence for f in found if f.level == "sure"], [])

    def silent(self, *cases):
        """None of these draws even a doubt."""
        for text, *steps in cases:
            with self.subTest(text=text, steps=[step.get("input", step) for step in steps]):
                self.assertEqual(
                    [f.evidence for f in reply_findings("fact-gate", text, *steps)], []
                )

    def doubts(self, rule, *cases):
        self.fires(rule, *cases, level="doubt")

    def fires(self, rule, *cases, level="sure"):
        """Each case starts with words that the finding's evidence holds."""
        for evidence, text, *steps in cases:
            with self.subTest(text=text, evidence=evidence):
                found = reply_findings("fact-gate", text, *steps)
                self.assertEqual([f.level for f in found if f.rule == rule], [level])
                self.assertIn(evidence, next(f.evidence for f in found if f.rule == rule))
                self.assertEqual(
                    [f.rule for f in found if f.level == "sure" and f.rule != rule], []
                )
