import itertools
import unittest

from backcheck.checks import stuck
from backcheck.core.enums import Status
from backcheck.core.model import History
from backcheck.core.settings import Settings
from backcheck.evidence import Evidence
from backcheck.hosts.claude.calls import make_call
from tests.support.sessions import CWD, bash, call_findings, prompt, read, session
from tests.unit.checks.test_stuck import MISS, OFF, ON, RED, STATUS, UNCHANGED, fails, slow


def nudges(steps):
    """The nudge that each call draws, by its place in the turn from 1."""
    played = list(session(*steps))
    found = {}
    for place in range(1, len(steps) + 1):
        index = len(steps) - place
        if "tool" in steps[place - 1]:
            call = upcoming(steps[place - 1])
            for finding in stuck.check(call, Evidence(History(played[index + 1 :]), Settings())):
                found[place] = finding
    return found


def upcoming(step, call_id="next"):
    call = make_call(step["tool"], step["input"], call_id)
    call.cwd = CWD
    return call


class Pace(unittest.TestCase):
    def test_which_calls_draw_a_nudge(self):
        cases = {
            "one call": ([RED] * 12, [3, 4, 6, 11]),
            "a loop past counting": ([RED] * 45, [3, 4, 6, 11, 16, 21, 26]),
            "a rejected edit": ([MISS] * 10, [3, 4, 5, 10]),
            "variations": ([fails(f"wiki find {n}") for n in range(8)], [4, 5, 7]),
            "a prompt starts afresh": ([*[RED] * 4, prompt("Go on."), *[RED] * 3], [3, 4, 8]),
            "the first of a pair speaks": ([STATUS, read("a.py")] * 6, [5, 7, 11]),
            "the one that fails speaks": ([read("tax.py"), MISS] * 4, [6, 8]),
            "edit and undo": ([ON, OFF] * 6, [5, 7, 11]),
            "edit and undo, past counting": ([ON, OFF] * 35, [5, 7, 11, 21, 31, 41, 51]),
        }
        for name, (steps, places) in cases.items():
            with self.subTest(name):
                self.assertEqual(list(nudges(steps)), places)

    def test_three_levels_then_a_prompt_resets(self):
        found = nudges([*[RED] * 11, prompt("Go on."), *[RED] * 3])
        openings = [finding.remedy.partition(".")[0] for finding in found.values()]
        first, last = "Find the cause and change something first", "Stop repeating this"
        self.assertEqual(openings, [first, "You are going in circles", last, last, first])


class Wording(unittest.TestCase):
    def test_evidence(self):
        trace = "Traceback (most recent call last):\n" + '  File "a.py"\n' * 20 + "KeyError: 'id'"
        cases = [
            (
                [fails("python a.py", trace)] * 3,
                "this is try 3 of `python a.py` with nothing changed, and the 2 before "
                "failed with \"KeyError: 'id'\"",
            ),
            (
                [MISS] * 3,
                "this is try 3 of Edit tax.py with nothing changed, and the 2 before "
                'failed with "String to replace not found in file."',
            ),
            (
                [read("a.py"), *[read("a.py", UNCHANGED)] * 2],
                "this is try 3 of Read a.py with nothing changed, and the 2 before "
                'returned "x = 1"',
            ),
            (
                [bash("ls")] * 3,
                "this is try 3 of `ls` with nothing changed, and the 2 before returned no output",
            ),
            (
                [ON, OFF, ON, OFF, ON],
                "this is try 3 of Edit tax.py (`ceil(x)`), and you undid the 2 before",
            ),
            (
                [slow(f"make 2>&1 | grep {word}", f"\x1b[32m{word}\x1b[0m") for word in "abc"],
                "this is run 3 of `make` with only the filter changed, and the last took 90 s "
                'and returned "b"',
            ),
        ]
        for steps, evidence in cases:
            with self.subTest(evidence):
                found = call_findings(steps[-1], *steps[:-1])
                self.assertEqual([finding.evidence for finding in found], [evidence])


class Record(unittest.TestCase):
    def check(self, steps):
        return stuck.check(upcoming(RED), Evidence(History(steps), Settings()))

    def test_a_call_recorded_twice_counts_once(self):
        once, twice = list(session(RED)), list(session(RED, RED))
        self.assertEqual(self.check([once[0], *once]), [])
        self.assertIn("try 3", self.check([twice[0], *twice])[0].evidence)

    def test_the_upcoming_call_is_not_its_own_precedent(self):
        found = self.check([upcoming(RED), *session(RED, RED)])
        self.assertIn("try 3", found[0].evidence)

    def test_a_try_with_no_result_yet_is_not_guessed_at(self):
        pending = upcoming(RED, "parallel")
        self.assertEqual(pending.status, Status.PENDING)
        self.assertEqual(self.check([pending, *session(RED, RED)]), [])

    def test_an_edit_with_no_result_yet_may_be_a_change(self):
        self.assertEqual(self.check([upcoming(ON, "parallel"), *session(RED, RED)]), [])

    def test_an_endless_turn_is_read_only_so_far(self):
        for step, most in ((read("a.py"), 10), (RED, 40)):
            with self.subTest(step["tool"]):
                counter = itertools.count()

                def endless(step=step, counter=counter):
                    for number in itertools.islice(counter, 1000):
                        call = upcoming(step, str(number))
                        call.status, call.output = Status.ERROR, "error"
                        yield call

                self.assertEqual(self.check(endless()), [])
                self.assertLess(next(counter), most)
