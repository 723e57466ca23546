"""Every tool's real output, as it is and as wrappers and pipes change it."""

import unittest

from backcheck.calls.flow import plain
from backcheck.calls.runners import Outcome
from backcheck.calls.runners.output import unprefixed
from backcheck.calls.runners.table import TOOLS
from backcheck.core.enums import Kind
from tests import ROOT
from tests.unit.calls.runners.calls import bash, runs_of
from tests.unit.calls.runners.sample import load_all

PASSED, FAILED, EMPTY, UNKNOWN, NOT_STARTED = Outcome
TESTS = Kind.TESTS
SAMPLES = load_all()
CASES = [case for sample in SAMPLES for case in sample.cases]
PREFIXES = [
    "web:test: ",
    "api-1  | ",
    "[test] ",
    "apps/web test: ",
    "    12\t",
    "12:",
    "#8 1.25 ",
    "CI\tRun tests\t2025-01-01T10:00:00.1234567Z ",
]


def read(case, command, output, exit_code=0):
    """The last run of the case's kind."""
    runs = runs_of(bash(command, output, exit_code))
    return next((run for run in reversed(runs) if run.kind == case.kind), None)


def piped(case, output, through="cat"):
    return read(case, f"{case.command} 2>&1 | {through}", output)


class Samples(unittest.TestCase):
    def assert_reads_as_expected(self, case, run):
        self.assertEqual(run.outcome, case.outcome)
        if case.kind == TESTS:
            self.assertEqual(run.passed, case.passed)
        self.assertIn(case.failure, " ".join(run.failures))

    def test_as_captured(self):
        for case in CASES:
            with self.subTest(case.command):
                run = read(case, case.command, case.output, case.exit_code)
                self.assert_reads_as_expected(case, run)

    def test_behind_a_pipe(self):
        for case in CASES:
            with self.subTest(case.command):
                run = piped(case, case.output)
                # A bare task or compiler has nothing but its exit status to say how it went.
                if run.outcome != UNKNOWN or run.tool not in ("", "gcc"):
                    self.assert_reads_as_expected(case, run)

    def test_with_prefixed_lines_and_windows_line_ends(self):
        for case in CASES:
            if case.kind != TESTS or case.outcome == NOT_STARTED:
                continue
            for prefix in PREFIXES:
                output = "\r\n".join(prefix + line for line in case.output.split("\n"))
                with self.subTest(case.command, prefix=prefix):
                    run, bare = piped(case, output), piped(case, case.output)
                    self.assertEqual((run.outcome, run.passed), (bare.outcome, bare.passed))

    def test_counted_results_are_known_through_any_wrapper(self):
        for case in CASES:
            if case.passed:
                with self.subTest(case.command):
                    runs = runs_of(bash("./all.sh | cat", case.output))
                    self.assertIn(
                        (case.outcome, case.passed), [(r.outcome, r.passed) for r in runs]
                    )

    def test_no_part_of_a_passing_output_reads_as_bad(self):
        for case in CASES:
            lines = case.output.split("\n")
            for size in range(1, len(lines)) if case.outcome == PASSED else ():
                for program, part in (("head", lines[:size]), ("tail", lines[-size:])):
                    with self.subTest(case.command, through=f"{program} -{size}"):
                        run = piped(case, "\n".join(part), f"{program} -{size}")
                        self.assertNotIn(run and run.outcome, (FAILED, EMPTY, NOT_STARTED))

    def test_no_passing_output_reads_as_another_tools_failure(self):
        for case in CASES:
            if case.outcome == PASSED:
                with self.subTest(case.command):
                    runs = runs_of(bash("./all.sh | cat", case.output))
                    self.assertNotIn(FAILED, [run.outcome for run in runs])

    def test_no_gate_hides_a_match(self):
        lines = {unprefixed(line)[-1] for case in CASES for line in plain(case.output).split("\n")}
        for tool in TOOLS:
            for sign in tool.signs:
                for line in filter(sign.read, lines):
                    self.assertTrue(any(gate in line for gate in sign.gates), (tool.name, line))

    def test_each_tool_with_signs_has_samples(self):
        seen = set()
        for case in CASES:
            runs = runs_of(bash(case.command, case.output, case.exit_code))
            seen.update((run.tool, run.outcome) for run in runs)
        for tool in TOOLS:
            outcomes = (PASSED, FAILED, EMPTY) if tool.kind == TESTS else (PASSED, FAILED)
            for outcome in outcomes if tool.signs else ():
                self.assertIn((tool.name, outcome), seen)

    def test_docs_say_what_was_captured(self):
        docs = (ROOT / "docs" / "runners.md").read_text(encoding="utf-8")
        for sample in SAMPLES:
            version = sample.heading.split()[1].rstrip(",") if sample.captured else "(not captured)"
            self.assertIn(f"{sample.path.stem} {version}", docs)
