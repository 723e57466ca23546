"""`audit --veto`, with a stand-in for the call to the model."""

import json
from unittest import mock

from backcheck.hook import nested
from tests.support.scratch import CHAT, DOUBTED, MISCOUNT, STALE_CLAIM, InProcess


class Voting(InProcess):
    def setUp(self):
        super().setUp()
        patch = mock.patch.object(nested, "ask", return_value={"false_alarms": [1]})
        self.ask = patch.start()
        self.addCleanup(patch.stop)
        self.original = self.session("one", *STALE_CLAIM, *CHAT, *DOUBTED)

    def test_the_config_alone_calls_nothing(self):
        self.configure(veto=True, doubts="veto")
        self.assertEqual(self.run_command("audit", "--doubts").returncode, 1)
        self.assertEqual(self.figures()["findings"], 1)
        self.ask.assert_not_called()

    def test_it_says_how_many_calls_and_asks_first(self):
        self.fork(self.original, "copy", *MISCOUNT)
        for typed, on_terminal, calls in (
            ("y\n", False, 0),
            ("\n", True, 0),
            ("", True, 0),
            ("no\n", True, 0),
            ("Y\n", True, 2),
        ):
            with self.subTest(typed=typed, on_terminal=on_terminal):
                done = self.run_command("audit", "--veto", stdin=typed, on_terminal=on_terminal)
                self.assertIn("will make 2 calls through `claude`", done.stderr)
                self.assertEqual((self.ask.call_count, done.returncode), (calls, 1 if calls else 2))

    def test_a_project_that_forbids_it_is_not_sent(self):
        (self.home / "shop" / ".claude").mkdir(parents=True)
        path = self.session("shop", *STALE_CLAIM, *DOUBTED, cwd=(self.home / "shop").as_posix())
        self.configure(veto=True, doubts="veto")
        for text in ('{"veto": false}', '{"veto": false,}'):
            (self.home / "shop" / ".claude" / "backcheck.json").write_text(text)
            done = self.run_command("audit", "--veto", "--yes", path)
            self.assertIn("its sessions are not sent", done.stderr)
            self.assertEqual((done.returncode, self.ask.call_count), (1, 0))

    def test_yes_alone_is_refused(self):
        done = self.run_command("audit", "--yes")
        self.assertEqual(("--veto" in done.stderr.splitlines()[-1], done.returncode), (True, 2))

    def test_what_is_struck_out_is_shown_and_does_not_count(self):
        done = self.run_command("audit", "--veto", "--yes")
        self.assertIn("fact-gate/stale (struck out)", done.stdout)
        self.assertIn("struck out 1 of 1 finding.\nThe veto struck out 1 of 1 doubt.", done.stdout)
        self.assertEqual(done.returncode, 0)
        self.assertIn("All 48 tests pass", self.ask.call_args_list[0].args[2])

    def test_each_vote_is_in_the_json(self):
        self.ask.side_effect = [{"false_alarms": [1]}, {"false_alarms": []}]
        done = self.run_command("audit", "--veto", "--yes", "--json")
        votes = [(f["level"], f["veto"]) for f in map(json.loads, done.stdout.splitlines())]
        self.assertEqual((votes, done.returncode), ([("sure", "struck"), ("doubt", "upheld")], 0))

    def test_a_model_that_keeps_failing_is_given_up_on(self):
        self.session("two", *STALE_CLAIM * 4)
        self.ask.side_effect = nested.NoAnswerError(nested.TIMED_OUT)
        done = self.run_command("audit", "--veto", "--yes")
        self.assertEqual((self.ask.call_count, done.returncode), (3, 2))
        self.assertIn("the veto timed out", done.stderr)
        self.assertIn("0 of 5 findings, and gave no answer on 5", done.stdout)
