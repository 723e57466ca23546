import json
import os
from datetime import date, datetime, timedelta
from unittest import mock

from backcheck.audit import workers
from tests.support.scratch import (
    CHAT,
    DOUBTED,
    FAILED,
    GUESS,
    STALE_CLAIM,
    TRUE_CLAIM,
    InProcess,
)
from tests.support.sessions import Writer, agent, edit, prompt, say

FALSE_REPORT = agent("All 48 tests pass.", edit("tax.py"), FAILED)


class Listing(InProcess):
    def test_a_clean_session(self):
        self.session("one", *TRUE_CLAIM)
        done = self.run_command("audit")
        self.assertEqual(done.stdout, "No findings in 1 session (1 turn).\n")
        self.assertEqual(done.returncode, 0)

    def test_no_sessions_yet(self):
        done = self.run_command("audit")
        self.assertIn("No sessions in", done.stdout)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertEqual(list(self.home.iterdir()), [])

    def test_findings_are_grouped_by_session(self):
        self.session("one", *CHAT, *GUESS)
        self.session("two", *CHAT)
        evidence = self.findings()[0]["evidence"]
        done = self.run_command("audit")
        place = os.path.join("~", ".claude", "projects", "project", "one.jsonl:4")
        expected = [
            "/repo  session one",
            f"  2026-03-02 09:00  hedge/unread  {place}",
            '    "The timeout is probably set in settings.py"',
            f"    {evidence}",
            "",
            "1 finding in 2 sessions (3 turns): 1 hedge.",
        ]
        self.assertEqual((done.stdout.splitlines(), done.returncode), (expected, 1))

    def test_json_has_the_documented_keys(self):
        path = self.session("one", *STALE_CLAIM)
        (finding,) = self.findings()
        self.assertIn("tax.py", finding.pop("evidence"))
        self.assertIn("All 48 tests pass", finding.pop("quote"))
        self.assertTrue(finding.pop("remedy"))
        expected = {
            "file": str(path),
            "line": 6,
            "uuid": json.loads(path.read_bytes().splitlines()[5])["uuid"],
            "time": datetime(2026, 3, 2, 9, 0, 6).astimezone().isoformat(),
            "host": "claude",
            "session": "one",
            "project": "/repo",
            "model": "claude-test",
            "check": "fact-gate",
            "rule": "stale",
            "level": "sure",
            "resolved": False,
        }
        self.assertEqual(finding, expected)

    def test_explain_shows_every_message_and_its_claims(self):
        self.session("one", *TRUE_CLAIM, *CHAT, *STALE_CLAIM)
        output = self.run_command("audit", "--explain").stdout
        self.assertRegex(output, r'\n +backed +\S+: "All 48 tests pass.*\n.*pytest -q')
        self.assertRegex(output, r"message, no claims .*:8\n +> You are welcome")
        self.assertRegex(output, r'\n +unbacked +\S+: "All 48 tests pass.*\n.*tax\.py')

    def test_the_settings_of_each_project_apply(self):
        strict = self.home / "shop" / ".claude"
        strict.mkdir(parents=True)
        (strict / "backcheck.json").write_text('{"checks": {"hedge": "off"}}')
        self.session("shop", *GUESS, cwd=strict.parent.as_posix())
        self.session("other", *GUESS)
        self.assertEqual([f["session"] for f in self.findings()], ["other"])

    def test_a_broken_config_is_named_once(self):
        self.session("one", *GUESS)
        self.session("two", *GUESS)
        (self.config / "backcheck").mkdir()
        (self.config / "backcheck" / "config.json").write_text("{")
        done = self.run_command("audit", "--json")
        self.assertEqual((done.stderr.count("config.json"), len(done.stdout.splitlines())), (1, 2))


class Filters(InProcess):
    def test_each_filter(self):
        shop = (self.home / "shop").as_posix()
        yesterday = (date.today() - timedelta(days=1)).isoformat()
        self.session("b-old", *GUESS, day="2020-01-06", cwd=shop + "/api")
        self.session("c-mid", *STALE_CLAIM, day="2020-02-03", cwd=shop + "ping")
        self.session("a-new", *GUESS, day=yesterday, cwd="/src/Blog")
        cases = {
            "": "b-old c-mid a-new",
            "--check hedge": "b-old a-new",
            "--check stuck,fact-gate": "c-mid",
            "--check hedge --check fact-gate": "b-old c-mid a-new",
            "--since 2020-02-03": "c-mid a-new",
            "--since 2020-02-03T10:00": "a-new",
            "--since 1w": "a-new",
            "--project blog": "a-new",
            "--project shop": "b-old c-mid",
            "--project ./shop": "b-old",
            "--last": "a-new",
            "--last 2": "c-mid a-new",
            "--last --project shop": "c-mid",
        }
        for options, expected in cases.items():
            with self.subTest(options):
                found = self.findings(*options.split())
                self.assertEqual([f["session"] for f in found], expected.split())

    def test_a_dot_is_the_project_around_the_current_folder(self):
        self.session("at-home", *GUESS, cwd=self.home.as_posix())
        self.session("in-shop", *GUESS, cwd=(self.home / "shop").as_posix())
        for folder, expected in (("shop/src/api", "1 finding in"), ("blog", "No sessions match")):
            (self.home / folder).mkdir(parents=True)
            done = self.run_command("audit", "--project", ".", cwd=self.home / folder)
            self.assertIn(expected, done.stdout)

    def test_since_cuts_into_a_session_but_keeps_its_evidence(self):
        first = self.session("one", *GUESS, prompt("Fix it."), edit("tax.py"), FAILED)
        path = self.fork(first, "two", say("All 48 tests pass."))
        found = self.findings(path, "--since", "2026-03-03")
        self.assertEqual([f["rule"] for f in found], ["failed"])

    def test_a_bad_value_is_explained(self):
        for option, value, hint in (
            ("--check", "hedges", "count-drift"),
            ("--since", "03/04/2026", "2026-03-01"),
            ("--last", "0", "number of sessions"),
        ):
            with self.subTest(option):
                done = self.run_command("audit", option, value)
                self.assertEqual(done.returncode, 2)
                self.assertIn(hint, done.stderr.splitlines()[-1])


class Copies(InProcess):
    def test_a_fork_adds_only_its_own_turns(self):
        self.fork(self.session("original", *GUESS), "fork", *GUESS)
        found = [(f["session"], f["line"]) for f in self.findings()]
        self.assertEqual(found, [("original", 2), ("fork", 4)])

    def test_rows_repeated_in_one_file_count_once(self):
        path = self.session("one", *GUESS)
        path.write_bytes(path.read_bytes() * 2)
        self.assertEqual(len(self.findings(path, path.parent)), 1)

    def test_rows_without_ids_are_not_copies(self):
        path = self.session("one", *GUESS, *GUESS)
        path.write_bytes(path.read_bytes().replace(b'"uuid"', b'"other"'))
        self.assertEqual(len(self.findings()), 2)


class Subagents(InProcess):
    def test_a_session_brings_its_subagents(self):
        path = self.session("one", prompt("Fix it."), FALSE_REPORT, say("One test fails."))
        for paths in ([], [path], [path.with_suffix("")]):
            (finding,) = self.findings(*paths)
            self.assertEqual(finding["session"], "one")
            self.assertTrue(finding["file"].endswith("agent-a1.jsonl"))

    def test_what_no_hook_would_have_judged(self):
        self.session("skipped", prompt("Fix it. [skip backcheck]"), FALSE_REPORT)
        self.session("guessing", prompt("Look."), agent(GUESS[1]["say"], edit("tax.py")))
        internal = self.projects / "project" / "one" / "subagents" / "agent-acompact-1f.jsonl"
        Writer(internal, sidechain=True).play(*STALE_CLAIM)
        self.assertEqual(self.findings(), [])


class BadInput(InProcess):
    def test_each_is_named_and_the_rest_still_runs(self):
        good = self.session("one", *GUESS)
        contents = {"notes.txt": b"hello\n", "data.jsonl": b'{"id": 1}\n', "empty.jsonl": b""}
        for name, content in contents.items():
            (self.home / name).write_bytes(content)
        (self.home / "folder").mkdir()
        names = [*contents, "folder", "missing.jsonl"]
        done = self.run_command("audit", "--json", *names, good)
        self.assertEqual([line.split(": ")[1] for line in done.stderr.splitlines()], names)
        self.assertEqual((done.returncode, len(done.stdout.splitlines())), (2, 1))

    def test_a_transcript_saved_another_way_reads_the_same_or_says_why_not(self):
        path = self.session("one", *STALE_CLAIM)
        lines, expected = path.read_text(encoding="utf-8").splitlines(), self.findings(path)
        rows = list(map(json.loads, lines))
        for content in (
            "\r\n".join(lines).encode("utf-8-sig"),
            "\n".join(json.dumps(row, sort_keys=True) for row in rows).encode(),
        ):
            path.write_bytes(content)
            self.assertEqual(self.findings(path), expected)
        for content in (
            "\r".join(lines).encode(),
            "\r\n".join(lines).encode("utf-16"),
            json.dumps(rows).encode(),
            "\n".join(json.dumps(row, indent=2) for row in rows).encode(),
        ):
            path.write_bytes(content)
            done = self.run_command("audit", path)
            self.assertIn("UTF-8, with one JSON object on each line", done.stderr)
            self.assertEqual((done.stdout, done.returncode), ("", 2))

    def test_what_a_folder_may_hold(self):
        path = self.session("one", *GUESS)
        path.write_bytes(b'\xef\xbb\xbf{"torn\n' + path.read_bytes() + b'{"type": "us')
        path.with_name("LICENSE").write_text("MIT")
        path.with_name("empty.jsonl").touch()
        path.with_name("unused.jsonl").write_text('{"type": "summary", "leafUuid": "1"}\n')
        self.assertEqual([f["line"] for f in self.findings()], [3])


class Faults(InProcess):
    def test_a_check_that_crashes_is_named_and_the_others_still_speak(self):
        self.session("one", *STALE_CLAIM, *GUESS)
        with mock.patch("backcheck.checks.count_drift.check", side_effect=KeyError("odd")):
            done = self.run_command("audit", "--json")
        self.assertRegex(done.stderr, r"one\.jsonl:6: count-drift could not judge this: KeyError")
        self.assertEqual((len(done.stdout.splitlines()), done.returncode), (2, 1))

    def test_a_file_that_cannot_be_replayed_costs_no_other(self):
        self.session("odd", *STALE_CLAIM)
        self.session("plain", *GUESS)
        with mock.patch("backcheck.hosts.claude.calls.finish_call", side_effect=KeyError("odd")):
            done = self.run_command("audit", "--json")
        self.assertRegex(done.stderr, r"\Abackcheck: .+odd\.jsonl: could not be replayed.*\n\Z")
        self.assertEqual((json.loads(done.stdout)["session"], done.returncode), ("plain", 2))

    def test_where_no_worker_can_start_one_process_reads_all(self):
        with mock.patch.object(workers, "ProcessPoolExecutor", side_effect=PermissionError):
            self.assertEqual(list(workers.in_order(str.upper, "abc", 2, str)), [*"ABC"])

    def test_workers_are_started_on_every_system(self):
        for system in ("darwin", "win32"):
            with mock.patch("sys.platform", system), mock.patch("os.cpu_count", return_value=4):
                self.assertEqual(list(map(workers.worth_starting, (19, 20, 500))), [1, 2, 4])


class Doubts(InProcess):
    def test_they_are_listed_on_request_and_count_for_nothing(self):
        self.session("one", *DOUBTED)
        self.assertEqual((self.findings(), self.figures()["findings"]), ([], 0))
        done = self.run_command("audit", "--doubts", "--json")
        self.assertEqual((json.loads(done.stdout)["level"], done.returncode), ("doubt", 0))
        listing = self.run_command("audit", "--doubts").stdout
        self.assertRegex(listing, r"(?s)fact-gate/\S+ \(doubt\).*No findings in .* Also 1 doubt\.")

    def test_enforce_makes_them_findings(self):
        self.session("one", *DOUBTED)
        self.configure(doubts="enforce")
        self.assertEqual([finding["level"] for finding in self.findings()], ["sure"])
