"""What is shown of a session's own text: `--explain`, `--redact`, masks and control codes."""

import json
import re
import shutil

from backcheck import __version__
from backcheck.audit.redaction import Redactor
from backcheck.audit.rows import Account, CountedTurn, JudgedStep, Listed
from backcheck.core.enums import Check
from backcheck.core.model import Finding
from backcheck.hosts.session import Session
from tests.support.scratch import (
    CHAT,
    DOUBTED,
    FAILED,
    GUESS,
    RED_CLAIM,
    InProcess,
)
from tests.support.sessions import agent, bash, edit, prompt, say

FALSE_REPORT = agent("All 48 tests pass.", edit("tax.py"), FAILED)


class Display(InProcess):
    def outputs(self, text):
        """All that can be shown of a session with this text wherever a session has any."""
        red = bash(f"NOTE='{text}' pytest -q", f"{text}\n1 failed, 47 passed in 1.9s", 1)
        loop = [bash(f"./sync {text}", f"error: {text}", 1)] * 3
        claim = say(f"All 48 tests pass with {text}. It is probably in settings.py: {text}")
        steps = (prompt("Fix it."), *loop, edit(f"{text}.py"), red, claim)
        shutil.rmtree(self.projects, ignore_errors=True)
        path = self.session("one", *steps, cwd=f"/src/{text}", model=f"gateway/{text}")
        uuid = b'"uuid":' + json.dumps(text + " ").encode()[:-1]
        path.write_bytes(path.read_bytes().replace(b'"uuid":"', uuid))
        for command in (
            ["audit", "--doubts"],
            ["audit", "--format", "github"],
            ["audit", "--explain"],
            ["audit", "--explain", f"{path}:6", f"{path}:12"],
            ["audit", "--redact"],
            ["stats", "--project", text],
        ):
            yield command, self.run_command(*command).stdout
        for command in (["audit", "--json"], ["stats", "--json", "--html", "page.html"]):
            strings = re.findall(r'"(?:\\.|[^"])*"', self.run_command(*command).stdout)
            yield command, "\n".join(map(json.loads, strings))
        yield "the page", (self.home / "page.html").read_text(encoding="utf-8")

    def test_control_characters_stay_text(self):
        for command, output in self.outputs("a\x1b]0;title\x07\x9b\u202e\x1b[2J\x08z"):
            with self.subTest(command):
                self.assertIn("title", output)
                self.assertTrue(output.replace("\n", "").isprintable())

    def test_no_output_commands_a_ci_runner(self):
        for text in ("##[error]x", "\n::error::x"):
            for command, output in self.outputs(text):
                with self.subTest(text=text, command=command):
                    self.assertNotIn("##[", output)
                    if isinstance(command, list) and "--json" not in command:
                        self.assertNotRegex(output, r"(?m)^\s*::(?!\w+ title=backcheck)")

    def test_secrets_are_masked(self):
        secret = "a1B2" * 9
        for text in (f"ghp_{secret}", f"https://me:{secret}@db.test", f"DB_PASS = {secret}"):
            for command, output in self.outputs(text):
                with self.subTest(text=text, command=command):
                    self.assertRegex(output, r"\*\*\*|url1")
                    self.assertNotIn(secret[:8].lower(), output.lower())


class OneFinding(InProcess):
    def test_a_place_from_the_listing_is_explained_alone(self):
        self.session("one", *GUESS, *RED_CLAIM, *CHAT[:1], FALSE_REPORT, *GUESS)
        place = re.search(r"fact-gate/failed +(\S+one\.jsonl:8)", self.run_command("audit").stdout)
        done = self.run_command("audit", "--explain", place[1])
        self.assertIn("1 finding in", done.stdout)
        self.assertNotIn("timeout", done.stdout)
        self.assertIn("    $ pytest -q\n", done.stdout)
        self.assertIn("    | 1 failed, 47 passed in 1.92s\n    = exit 1\n", done.stdout)

    def test_a_doubt_is_explained_without_asking_for_doubts(self):
        done = self.run_command("audit", "--explain", f"{self.session('one', *DOUBTED)}:4")
        self.assertEqual(("(doubt)" in done.stdout, done.returncode), (True, 0))

    def test_a_doubt_comes_with_its_caveats(self):
        done = self.run_command("audit", "--explain", "--doubts", self.session("one", *DOUBTED))
        self.assertIn("    caveats:\n      unseen: ", done.stdout)

    def test_the_deciding_run_is_shown_with_its_result_however_long_its_output(self):
        noise = "noise\n" * 100
        red = bash(
            "pytest -q; ./report",
            f"{noise}FAILED tests/test_a.py::test_x\n1 failed, 47 passed in 1.9s\n{noise}",
            1,
        )
        part = bash("pytest -q tests/test_b.py", "3 passed in 0.1s")
        self.session("one", *RED_CLAIM[:2], red, part, RED_CLAIM[-1])
        output = self.run_command("audit", "--explain", "--doubts").stdout
        self.assertIn("$ pytest -q; ./report\n", output)
        self.assertIn("::test_x\n    | 1 failed, 47 passed in 1.9s\n    | [", output)

    def test_redact_hides_what_the_record_knows_to_be_a_path(self):
        red = "1 failed in 1s"
        for number, steps in enumerate((
            (bash("pytest -q", "1 passed in 1s"), edit("Client Globex (EU)/merger plan.py")),
            (edit("a.py"), bash("cd globex && pytest -q", red, 1)),
            (edit("a.py"), bash("pytest -q 'Globex Inc/merger test.py'", red, 1)),
            (edit("a.py"), bash("pytest -q -k AcmeBilling", red, 1)),
        )):  # fmt: skip
            path = self.session(number, CHAT[0], *steps, say("All tests pass."), cwd="/src/acme")
            output = self.run_command("audit", "--redact", "--doubts", path).stdout
            self.assertIn("fact-gate/", output)
            self.assertNotRegex(output, "(?i)globex|merger|acme")

    def test_redact_names_only_a_published_model(self):
        public = ["claude-opus-4-1-20250805", "gemini-2.5-pro", "gpt-5.1-codex-max", "o4-mini"]
        for number, model in enumerate([*public, "gpt-5-globex-internal", "arn:123", "mini"]):
            self.session(number, *CHAT, model=model)
        shown = sorted(row["model"] for row in self.figures("--redact")["by_model"])
        self.assertEqual(shown, [*public, "other"])

    def test_a_guess_comes_with_the_features_that_decided(self):
        self.session("one", *GUESS)
        weights = r"what weighed most.*\n(      [+-]\d\.\d\d \w+: .+\n){3}"
        self.assertRegex(self.run_command("audit", "--explain").stdout, weights)
        self.assertNotIn("weighed", self.run_command("audit").stdout)

    def test_a_line_with_nothing_to_judge_is_bad_input(self):
        done = self.run_command("audit", f"{self.session('one', *GUESS)}:1")
        self.assertEqual(done.returncode, 2)
        self.assertIn("one.jsonl:1: no final message", done.stderr)

    def test_redact_keeps_the_words_and_hides_the_names(self):
        run = bash("pytest -q tests/test_billing.py", "CUSTOMER ROW\n1 failed, 4 passed in 1s", 1)
        claim = say("Private aside.\n\nAll tests pass in acme, see https://ci.acme.test/7.")
        steps = (prompt("Fix it."), edit("billing.py"), run, claim)
        self.session("secret-id", *steps, cwd="/home/dana/acme", model="arn:123")
        for options in ([], ["--json"], ["--format", "github"]):
            output = self.run_command("audit", "--redact", *options).stdout
            self.assertIn("All tests pass in name1", output)
            self.assertIn("pytest -q test_file1.py", output)
            self.assertNotRegex(output, "acme|dana|billing|secret-id|arn:|CUSTOMER|Private|jsonl")
        self.assertIn(f"backcheck {__version__}", self.run_command("audit", "--redact").stdout)

    def test_what_redact_hides(self):
        cases = {
            "3/5 pass in 1.92s, i.e. 60%": "3/5 pass in 1.92s, i.e. 60%",
            "`src/a.py` then src/a.py, b.ts.": "`file1.py` then file1.py, file2.ts.",
            r"C:\work\a.cs and ~/.config/x": "file1.cs and file2",
            "me@mail.test at 10.0.0.7, 3be91c4": "address1 at address2, id1",
            "ops@db-7 at fd00:1::5, 12:30:45, a::b_c": "address1 at address2, 12:30:45, a::b_c",
            "請求/計算.py": "file1.py",
        }
        for text, expected in cases.items():
            with self.subTest(text):
                listed = Listed(Finding(Check.HEDGE, "unread", text, "", ""))
                step = JudgedStep("", 1, "", None, CountedTurn("", None, ""), [listed])
                account = Redactor().without_names(Account(Session("a", "/repo"), steps=[step]))
                self.assertEqual(account.findings()[0][1].quote, expected)
