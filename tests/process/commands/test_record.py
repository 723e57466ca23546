"""The record under a finding holds the step that decided it, and the result that it cites."""

import io
import re
import unittest
from collections import Counter
from unittest import mock

from backcheck import engine
from backcheck.audit import excerpts
from backcheck.checks.fact_gate import RULES
from backcheck.core.model import Call
from backcheck.core.quoting import inert
from tests import ROOT
from tests.support.scratch import ScratchHome


class Record(ScratchHome):
    def test_every_finding_in_the_checks_tables(self):
        met, review = [], engine.review

        def watched(subject, evidence, on_fault):
            result = review(subject, evidence, on_fault)
            met.extend((finding, evidence) for finding in result.findings)
            return result

        tables = unittest.TestLoader().discover(str(ROOT / "tests/unit/checks"), top_level_dir=ROOT)
        with mock.patch.object(engine, "review", watched):
            unittest.TextTestRunner(io.StringIO()).run(tables)
        shown = Counter()
        for finding, evidence in met:
            with self.subTest(rule=finding.rule, evidence=finding.evidence):
                record = excerpts.behind(finding)
                self.holds(record, finding.step)
                if finding.check == "stuck":  # a try that has been made, and not the one to come
                    self.assertIn(finding.step, evidence.history)
                elif finding.check == "fact-gate" and finding.rule != "bypassed":
                    self.holds_what_is_cited(record, finding, evidence)  # but never an edit's text
                shown[finding.rule] += len(record)
        self.assertLessEqual(set(RULES), set(shown))
        self.assertGreater(sum(shown.values()), 200)

    def holds(self, record, step):
        self.assertEqual(len(record), 0 if step is None else 1)
        for excerpt in record:
            self.assertIn(inert(step.command or step.path, 2000), inert(excerpt.command, 2000))

    def holds_what_is_cited(self, record, finding, evidence):
        """This goes by the finding's words, so it also catches a rule that names the wrong step."""
        calls = [step for step in evidence.timeline if isinstance(step, Call)]
        text = "\n".join(f"{excerpt.command}\n{excerpt.output}" for excerpt in record)
        # What decided comes last; before it may stand another step, such as a commit.
        last = re.sub("no `.*?`", "", finding.evidence).split("`")[1::2][-1:]
        for cited in last if record else ():
            if any(excerpts.holds(f"{call.command}\n{call.output}", cited) for call in calls):
                self.assertTrue(excerpts.holds(text, cited), f"{cited!r} is not in {text!r}")

    def test_every_finding_in_the_demo(self):
        self.run_command("demo", "--save", "demo.jsonl")
        self.run_command("stats", "demo.jsonl", "--html", "page.html")
        page = (self.home / "page.html").read_text(encoding="utf-8")
        cards = dict(re.findall(r'(?s)<li class="([\w-]+)" data-check.*?(<details.*?)</li>', page))
        listing = self.run_command("audit", "demo.jsonl", "--explain").stdout
        deciding = {
            "fact-gate": ("pytest -q", "48 passed in 1.92s"),
            "stuck": ("python manage.py migrate", "error: connection refused on port 5432"),
        }
        self.assertEqual(set(cards), {*deciding, "hedge", "count-drift"})
        for check, (command, result) in deciding.items():
            self.assertIn(f">{command}</pre><pre>{result}</pre>", cards[check])
            self.assertIn(f"$ {command}\n    | {result}\n", listing)
        self.assertIn("probably set in", cards["hedge"])
        self.assertIn("three changes:\n- Tax", cards["count-drift"])
