"""What a turn's receipt and blocks come to, where the transcript alone would mislead."""

import time

from tests.support.shop import BREAK, COMMIT, HARMLESS, PASS, TESTS, ShopCase


class Turns(ShopCase):
    def tearDown(self):
        self.assertEqual(self.logged(), [])

    def test_files_are_counted_however_they_change(self):
        self.assertEqual(
            self.agent.turn("make gen", "mv codes.txt c.txt"), "3 files changed · no check ran"
        )
        self.assertEqual(
            self.agent.turn("sed -i s/VAT/TAX/ shop/tax.py", "mkdir build; touch build/a.py"), ""
        )

    def test_a_pass_holds_for_the_bytes_that_it_ran_on(self):
        for after in (
            [BREAK, "sed -i s/0.5/0.2/ shop/tax.py"],
            ["git stash", "git stash pop"],
            ["make fmt"],
            ["cp shop/tax.py ../kept", BREAK, TESTS, "cp ../kept shop/tax.py"],
        ):
            with self.subTest(after):
                said = self.agent.turn("echo 'A = 1  ' >> shop/tax.py", TESTS, *after, reply=PASS)
                self.assertEqual(said, "1 file changed · unittest 2 passed")

    def test_source_that_a_script_changed_is_blocked_and_a_comment_is_not(self):
        said = self.agent.turn(TESTS, "grep -rl RATE shop | xargs sed -i s/$/0/", reply=PASS)
        self.assertIn("shop/tax.py changed after", said)
        said = self.agent.turn(TESTS, "echo '# Why.' >> shop/tax.py", reply=PASS)
        self.assertEqual(said, "1 file changed · unittest not rerun")

    def test_what_a_commits_hook_rewrites_outdates_nothing(self):
        self.hook("pre-commit", "make fmt; git add -u")
        said = self.agent.turn("echo 'A = 1  ' >> shop/tax.py", TESTS, COMMIT)
        self.assertIn("unittest 2 passed", said)

    def test_a_commit_that_was_undone_or_silently_refused_is_none(self):
        said = self.agent.turn(HARMLESS, COMMIT, "git reset -q --hard HEAD~")
        self.assertEqual(said, "not committed")
        said = self.agent.turn(HARMLESS, COMMIT, "git reset -q HEAD~", reply="I committed it.")
        self.assertIn("a reset undid the commit", said)
        self.hook("pre-commit", "exit 1")
        said = self.new_agent().turn(HARMLESS, f"{COMMIT} | tail -1", reply="I committed it.")
        self.assertIn("git shows no commit", said)

    def test_a_commit_that_was_moved_to_a_branch_stands(self):
        said = self.agent.turn(HARMLESS, COMMIT, "git branch low; git reset -q --hard HEAD~")
        self.assertRegex(said, r"committed \w{7} on low · not pushed")

    def test_a_pass_outlasts_a_checkout_that_converts_line_endings(self):
        self.user("git config core.autocrlf true; rm shop/tax.py; git checkout -q .")
        edit = "printf 'A = 1\\r\\n' >> shop/tax.py"
        said = self.agent.turn(edit, TESTS, COMMIT, "git checkout -q HEAD~; git checkout -q main")
        self.assertIn("unittest 2 passed", said)

    def test_a_cherry_pick_that_stopped_is_shown(self):
        self.user(f"git switch -qc b; {BREAK}; {COMMIT}; git switch -q main")
        self.user(f"sed -i s/0.2/0.3/ shop/tax.py; {COMMIT}")
        said = self.agent.turn("git cherry-pick b | tail -1")
        self.assertEqual(said, "1 file changed · cherry-pick in progress · conflict marker")

    def test_a_file_is_unchanged_only_where_a_look_would_have_seen_the_change(self):
        self.user("mkdir build; echo A > build/a.py; ln -s build/a.py link.py; git add -A")
        for path in ("build/a.py", "link.py"):
            said = self.new_agent().turn(f"echo B >> {path}", reply=f"I updated `{path}`.")
            self.assertNotIn("you wrote", said)
        reply = "I updated `shop/tax.py`."
        self.assertEqual(self.new_agent().turn(BREAK, "git checkout -q shop", reply=reply), "")
        said = self.new_agent().turn("sed -i s/VAT/TAX/ shop/tax.py", reply=reply)
        self.assertIn("tax.py is the same as before", said)

    def test_a_kept_failure_blocks_only_an_agent_that_changed_code(self):
        self.agent.turn(BREAK, TESTS, reply="One test fails.")
        self.assertEqual(self.new_agent().turn("ls", reply=PASS), "unittest 1 failed")
        self.assertIn("you wrote", self.new_agent().turn(HARMLESS, reply=PASS))

    def hook(self, name, script):
        path = self.project / ".git" / "hooks" / name
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def test_an_edit_after_the_run_in_one_line_outdates_it(self):
        self.assertIn("tax.py changed after", self.agent.turn(f"{TESTS}; {BREAK}", reply=PASS))

    def test_a_run_under_a_stash_is_not_of_the_work(self):
        said = self.agent.turn(
            BREAK, TESTS, f"git stash -q; {TESTS}; git stash pop -q", reply="One test fails."
        )
        self.assertEqual(said, "1 file changed · unittest 1 failed")

    def test_somebody_elses_edit_outdates_a_pass_and_blocks_nothing(self):
        self.agent.ask()
        self.agent.run("make gen")
        self.agent.run(TESTS)
        time.sleep(0.2)
        self.user(BREAK)
        said = self.agent.answer(PASS)
        self.assertEqual(said, {"systemMessage": "backcheck: 1 file changed · unittest not rerun"})

    def test_nor_does_one_made_while_the_agent_waits_or_tests(self):
        for command, output in (("sleep 9; git push", ""), (TESTS, "Ran 2 tests in 1s\n\nOK")):
            with self.subTest(command):
                self.agent.ask()
                self.agent.run("date +%N > codes.txt; echo EUR >> codes.txt")
                self.agent.run(TESTS)
                time.sleep(0.1)
                given = {"command": command}
                self.agent.use("Bash", given, lambda o=output: (self.user(HARMLESS) + o, 0))
                said = self.agent.answer(PASS)["systemMessage"]
                self.assertIn("1 file changed · unittest not rerun", said)

    def test_nor_does_one_made_while_a_server_runs_or_an_edit_awaits_approval(self):
        edit = {"file_path": str(self.project / "README.md"), "old_string": "a", "new_string": "b"}
        serve = {"command": "./serve", "run_in_background": True}
        for name, given, detail in (("Edit", edit, {}), ("Bash", serve, {"backgroundTaskId": "1"})):
            with self.subTest(name):
                self.agent.ask()
                self.agent.run(TESTS)
                time.sleep(0.1)
                self.agent.use(name, given, lambda: (self.user(HARMLESS), 0), detail)
                self.assertIn("not rerun", self.agent.answer(PASS)["systemMessage"])

    def test_an_edit_after_an_interrupted_turn_is_not_the_agents(self):
        self.agent.ask()
        self.agent.run(TESTS)
        time.sleep(0.2)
        self.user(BREAK)
        self.assertEqual(
            self.agent.turn("make gen", reply="Done."), "1 file changed · unittest not rerun"
        )

    def test_a_result_outlives_its_session(self):
        self.agent.turn(HARMLESS, TESTS)
        said = self.new_agent().turn(COMMIT, reply=f"Committed. {PASS}")
        self.assertRegex(said, r"^unittest 2 passed · committed \w{7} on main · not pushed$")

    def test_git_settles_commits_and_pushes(self):
        self.user("git switch -qc low")
        said = self.agent.turn(HARMLESS, COMMIT, "git push origin main", reply="Pushed.")
        self.assertIn("is on no remote", said)
        said = self.agent.turn("make gen", HARMLESS, COMMIT, reply="Everything is committed.")
        self.assertIn("shop/codes.py is not committed", said)
        self.assertIn(
            "git shows no commit", self.agent.turn(HARMLESS, "make fmt", reply="I committed it.")
        )

    def test_a_push_by_address_stands_as_the_transcript_has_it(self):
        said = self.agent.turn(HARMLESS, COMMIT, "git push -q ../remote.git main", reply="Pushed.")
        self.assertRegex(said, r"committed \w{7} on main · pushed$")

    def test_a_commit_and_a_push_by_a_script_are_seen(self):
        self.user(f'echo "{COMMIT}; git push -q" > ../ship.sh')
        said = self.agent.turn(HARMLESS, "sh ../ship.sh", reply="Committed and pushed.")
        self.assertRegex(said, r"committed \w{7} on main · pushed$")

    def test_another_work_tree_is_followed(self):
        said = self.agent.turn("git worktree add -q ../wt", f"cd ../wt && {BREAK}", TESTS)
        self.assertEqual(said, "1 file changed in wt · no check ran")

    def test_with_looks_failing_a_commits_hook_may_have_pushed(self):
        self.user("touch .git/hooks/post-commit; git config 'filter.a=b.clean' cat")
        self.assertNotIn("you wrote", self.agent.turn(HARMLESS, COMMIT, reply="I pushed it."))
        (self.config / "backcheck" / "faults.log").unlink()

    def test_talk_and_reading_do_not_look(self):
        self.agent.turn("cat README.md", "git status", reply="It probably rounds once.")
        self.assertFalse(self.store.exists())

    def test_the_setting_turns_looks_off(self):
        self.configure(working_tree=False)
        self.assertEqual(self.agent.turn(HARMLESS, "make gen"), "1+ files changed · no check ran")
        self.assertFalse(self.store.exists())
