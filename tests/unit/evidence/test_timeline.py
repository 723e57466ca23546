"""One timeline of all the work, and the turn that it ends with."""

import unittest

from backcheck.core.enums import Kind, Status
from backcheck.core.model import Call, Gap, Notice, Prompt
from backcheck.evidence import Evidence
from backcheck.evidence.blind_spots import reported
from backcheck.evidence.timeline import Unseen
from tests.support.sessions import (
    agent,
    background,
    bash,
    edit,
    notice,
    prompt,
    say,
    session,
    settings,
)

ENDED = notice("b1", "completed (exit code 0)")


def evidence(*steps):
    return Evidence(session(*steps), settings())


def calls(*steps):
    return [step for step in evidence(*steps).timeline if isinstance(step, Call)]


class Timeline(unittest.TestCase):
    def test_a_subagents_calls_take_its_place(self):
        found = calls(bash("one"), agent("Done.", bash("two"), bash("three")), bash("four"))
        self.assertEqual([call.command for call in found], ["four", "three", "two", "one"])

    def test_a_subagent_with_no_record_is_a_hole(self):
        newest = next(iter(evidence(agent("All done.")).timeline))
        self.assertEqual((type(newest), newest.text), (Unseen, "All done."))

    def test_a_background_task_ends_where_it_started(self):
        later, task = calls(background("make"), bash("ls"), notice("b1", "failed (exit code 2)"))
        self.assertEqual((later.command, task.status, task.exit_code), ("ls", Status.ERROR, 2))

    def test_a_task_with_no_news_is_still_running(self):
        self.assertEqual(calls(background("make"))[0].status, Status.BACKGROUND)

    def test_it_ends_in_a_gap_unless_it_reaches_the_start(self):
        summary = prompt("Earlier work.", isCompactSummary=True)
        self.assertIsInstance(list(evidence(bash("ls")).timeline)[-1], Prompt)
        self.assertIsInstance(list(evidence(summary, bash("ls")).timeline)[-1], Gap)


class Turn(unittest.TestCase):
    def test_it_runs_from_the_last_prompt_and_holds_subagents_work(self):
        steps = (
            edit("a.py"),
            say("Done."),
            prompt("Next."),
            edit("b.md"),
            agent("Ok.", edit("c.py")),
        )
        turn = evidence(*steps).ledger.turn
        self.assertEqual([change.shown for change in turn.changes], ["c.py", "b.md"])
        self.assertEqual((turn.request, turn.changed_code, turn.on_record), ("Next.", True, True))

    def test_documentation_is_no_code(self):
        self.assertFalse(evidence(edit("README.md")).ledger.turn.changed_code)


class Reported(unittest.TestCase):
    def test_what_a_prompt_reported(self):
        for text, kinds in (
            ("Make sure that all tests pass.", set()),
            ("1 failed, 47 passed in 2.03s", set()),
            ("Here it is:\n48 passed in 1.92s", {Kind.TESTS}),
            ("Success: no issues found in 9 source files", {Kind.TYPES}),
            ("The build succeeds for me.", {Kind.BUILD}),
        ):
            with self.subTest(text=text):
                self.assertEqual(reported(Prompt(text)), kinds)

    def test_a_skills_text_reports_nothing(self):
        skill = Notice("All tests pass.")
        skill.instructs = True
        self.assertEqual(reported(skill), set())
