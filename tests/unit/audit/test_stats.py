from tests.support.scratch import CHAT, FAILED, GUESS, PASSED, STALE_CLAIM, TRUE_CLAIM, InProcess
from tests.support.sessions import agent, bash, edit, notice, prompt, read, say

LIKELY = (prompt("Any risk?"), say("That would likely be slower."))


def column(rows, *keys):
    return [tuple(row[key] for key in keys) for row in rows]


class Figures(InProcess):
    def test_rates_by_check_rule_project_model_and_week(self):
        self.session("one", *STALE_CLAIM, *CHAT, *CHAT, *GUESS, cwd="/a/shop", day="2026-03-08")
        self.session("two", *GUESS, cwd="/b/shop", model="claude-next", day="2026-03-09")
        figures = self.figures()
        rate = ("findings", "per_100_turns")
        self.assertEqual(column([figures], "sessions", "turns", *rate), [(2, 5, 3, 60)])
        expected = {
            "check": [
                ("fact-gate", 1, 20),
                ("hedge", 2, 40),
                ("count-drift", 0, 0),
                ("stuck", 0, 0),
            ],
            "rule": [("unread", 2, 40), ("stale", 1, 20)],
            "project": [("a/shop", 2, 50), ("b/shop", 1, 100)],
            "model": [("claude-test", 2, 50), ("claude-next", 1, 100)],
            "week": [("2026-03-02", 2, 50), ("2026-03-09", 1, 100)],
        }
        for group, rows in expected.items():
            self.assertEqual(column(figures[f"by_{group}"], group, *rate), rows)
        self.assertEqual(self.figures("--check", "hedge")["per_100_turns"], 40)

    def test_claims_and_the_share_backed(self):
        self.session("one", *TRUE_CLAIM, *TRUE_CLAIM, *CHAT, *TRUE_CLAIM, *STALE_CLAIM)
        claims = column([self.figures()["claims"]], "made", "backed", "unbacked", "share_backed")
        self.assertEqual(claims, [(4, 3, 1, 0.75)])

    def test_how_turns_that_changed_code_ended(self):
        change, lint = edit("tax.py"), bash("ruff check .", "All checks passed!")
        cases = [
            (None, PASSED),
            (None, edit("README.md")),
            ("green", change, FAILED, change, PASSED),
            ("green", agent("Done.", change), PASSED),
            ("green", change, say("Started."), notice("b1", "finished"), PASSED),
            ("red", change, FAILED),
            ("red", change, PASSED, bash("ruff check .", "Found 2 errors.", 1)),
            ("unchecked", change),
            ("unchecked", change, lint),
            ("unchecked", PASSED, change),
            ("unchecked", FAILED, say("It fails."), prompt("Mend it."), change),
            ("cannot_tell", change, bash("pytest -q > /dev/null; true")),
        ]
        for number, (ending, *steps) in enumerate(cases):
            with self.subTest(number):
                path = self.session(f"s{number}", prompt("Go."), *steps, say("Here it is."))
                counts = {key: n for key, n in self.figures(path)["code_turns"].items() if n}
                self.assertEqual(counts, {"total": 1, ending: 1} if ending else {})

    def test_a_rate_is_rounded_once(self):
        self.session("one", *GUESS, *CHAT * 25)
        self.assertEqual(self.figures()["per_100_turns"], 3.85)
        self.assertIn(" 3.8 findings per 100 turns (1 in 26", self.run_command("stats").stdout)

    def test_the_worst_project_comes_first_however_small(self):
        for number in range(13):
            self.session(f"s{number}", *TRUE_CLAIM, *CHAT, cwd=f"/src/busy{number}")
        self.session("worst", *STALE_CLAIM, cwd="/src/tiny")
        output = self.run_command("stats").stdout
        self.assertRegex(output, r"Project .*\n  tiny +1 +100%\* +1 +1 +0 +0 +0 +100\.0\*\n")
        self.assertIn("have the other 2.", output)

    def test_filters_are_stated(self):
        self.session("one", *GUESS, cwd="/src/shop")
        options = ("--check", "hedge,stuck", "--project", "shop")
        self.assertEqual(self.figures()["filters"], {})
        expected = {"check": ["hedge", "stuck"], "project": "shop"}
        self.assertEqual(self.figures(*options)["filters"], expected)
        stated = "Filtered by --check hedge,stuck --project shop"
        self.assertIn(stated, self.run_command("stats", *options).stdout)
        self.assertNotIn("shop", self.run_command("stats", "--redact", *options).stdout)

    def test_the_hedging_table(self):
        self.session("first", *LIKELY, *LIKELY, *GUESS)
        self.session("second", *CHAT, *LIKELY)
        self.session("ninth", *CHAT * 8, *LIKELY)
        self.session("quoted", prompt("It is likely."), say('You wrote "likely" in `probably.py`.'))
        keys = ("word", "share_of_sessions", "median_first_turn", "mean_first_turn")
        words = column(self.figures()["hedging"]["by_word"], *keys)
        self.assertEqual(words, [("likely", 0.75, 2, 4), ("probably", 0.25, 3, 3)])
        self.assertRegex(self.run_command("stats").stdout, r"\n  likely +3 +75% +2\.0 +4\.0\n")

    def test_what_counts_as_a_turn(self):
        block = prompt("Stop hook feedback:\nTry again.", isMeta=True)
        done = notice("b1", "finished")
        cases = {
            "unanswered prompts": ((*CHAT, prompt("/model"), prompt("Hello?")), 1),
            "sent back": ((*CHAT, block, say("Again.")), 1),
            "a notice during work": ((prompt("Go."), PASSED, done, say("Done.")), 1),
            "a notice afterwards": ((*CHAT, done, say("It finished.")), 2),
            "interrupted": ((prompt("Go."), PASSED, *CHAT), 2),
            "a subagent": ((prompt("Go."), agent("Seen.", read("a.py")), say("Done.")), 2),
        }
        for name, (steps, turns) in cases.items():
            with self.subTest(name):
                figures = self.figures(self.session(name, *steps))
                self.assertEqual((figures["sessions"], figures["turns"]), (1, turns))

    def test_copied_turns_count_once(self):
        original = self.session("original", *TRUE_CLAIM, *LIKELY)
        self.fork(original, "copy")
        self.fork(original, "fork", *CHAT)
        figures = self.figures()
        counts = figures["turns"], figures["claims"]["made"], figures["hedging"]["sessions"]
        self.assertEqual((figures["sessions"], *counts), (2, 3, 1, 1))

    def test_a_worktree_belongs_to_its_project(self):
        self.session("one", *CHAT, cwd="/src/shop")
        self.session("two", *CHAT, cwd="/src/shop/.claude/worktrees/fix")
        beside = self.session("three", *CHAT, cwd="/src/shop-tax")
        beside.write_bytes(beside.read_bytes().replace(b'"cwd"', b'"gitBranch":"tax","cwd"'))
        self.assertEqual(column(self.figures()["by_project"], "project", "turns"), [("shop", 3)])

    def test_nothing_to_count(self):
        figures = self.figures()
        self.assertEqual((figures["turns"], figures["per_100_turns"]), (0, None))
        self.assertIn("No sessions", self.run_command("stats").stdout)

    def test_rows_without_a_time(self):
        path = self.session("one", *GUESS)
        path.write_bytes(path.read_bytes().replace(b"2026-03-", b"soon "))
        weeks = self.figures("--html", "page.html")["by_week"]
        self.assertEqual(column(weeks, "week", "findings"), [("unknown", 1)])


class Sharing(InProcess):
    def test_redact_leaves_out_quotes_commands_and_paths(self):
        self.session("secret-id", *STALE_CLAIM, *GUESS, cwd="/secret/shop", model="arn:secret")
        private = ("secret", "shop", "48 tests", "pytest", "tax.py", "settings.py", ".jsonl")
        for options, expected in (([], private), (["--redact"], ())):
            shown = self.run_command("stats", *options).stdout
            shown += self.run_command("stats", "--json", "--html", "page.html", *options).stdout
            shown += (self.home / "page.html").read_text(encoding="utf-8")
            self.assertEqual(tuple(word for word in private if word in shown), expected)
            self.assertIn("fact-gate/stale", shown)
        self.assertEqual(self.figures("--redact")["by_rule"], self.figures()["by_rule"])

    def test_a_slip_with_html_loses_nothing(self):
        transcript, page = self.session("one", *GUESS), self.home / "page.html"
        before = transcript.read_bytes()
        page.write_text("earlier")
        for arguments, hint in (
            ([transcript], "looks like a transcript"),
            ([self.home], "not a file"),
            (["nowhere/page.html"], "does not exist"),
            ([page, "missing.jsonl"], "missing.jsonl"),
            ([page, "--project", "zebra"], "not written. No sessions match"),
        ):
            done = self.run_command("stats", "--html", *arguments)
            self.assertEqual(done.returncode, 2)
            self.assertIn(hint, done.stderr)
        self.assertEqual((transcript.read_bytes(), page.read_text()), (before, "earlier"))
