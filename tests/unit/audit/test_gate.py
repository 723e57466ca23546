"""`resolved`, `--standing` and annotations."""

import json
from unittest import mock
from uuid import uuid4

from backcheck.core import limits
from tests.support.scratch import (
    CHAT,
    DOUBTED,
    FAILED,
    GUESS,
    MISCOUNT,
    PASSED,
    RED_CLAIM,
    STALE_CLAIM,
    InProcess,
    block,
)
from tests.support.sessions import agent, background, bash, edit, prompt, read, say, write

CLAIM, NEXT, BLOCK = STALE_CLAIM[-1], prompt("Go on."), block("All 48 tests pass")
SILENT = say("The rounding is in tax.py.")


def stream(*steps):
    """The output of `claude -p --output-format stream-json --verbose`."""
    rows = [{"type": "system", "subtype": "init", "cwd": "/repo"}]
    for number, step in enumerate(steps):
        if "tool" in step:
            use = {"id": f"t{number}", "name": step["tool"], "input": step["input"]}
            result = {
                "tool_use_id": use["id"],
                "content": step["output"],
                "is_error": step["error"],
            }
            blocks = [("assistant", "tool_use", use), ("user", "tool_result", result)]
        else:
            role = "assistant" if "say" in step else "user"
            blocks = [(role, "text", {"text": step.get("say") or step["user"]})]
        for role, kind, fields in blocks:
            message = {"id": f"m{number}", "role": role, "content": [{"type": kind, **fields}]}
            synthetic = {"isSynthetic": True} if "user" in step else {}
            rows.append({"type": role, "message": message, "parent_tool_use_id": None, **synthetic})
    rows.append({"type": "result", "subtype": "success"})
    ids = ({"session_id": "s1", "uuid": f"u{number}"} for number in range(len(rows)))
    return "".join(json.dumps({**row, **more}) + "\n" for row, more in zip(rows, ids))


class Resolved(InProcess):
    def check(self, before, cases):
        for number, (expected, *steps) in enumerate(cases):
            with self.subTest(number):
                path = self.session(f"s{number}", *before, *steps)
                self.assertIs(self.findings(path)[0]["resolved"], expected)

    def test_a_stale_claim(self):
        cases = [
            (False,),
            (False, *CHAT),
            (False, BLOCK),
            (False, BLOCK, CLAIM),
            (False, BLOCK, FAILED, SILENT),
            (False, prompt("Stop hook feedback:\nRun the linter.", isMeta=True), SILENT),
            (False, *CHAT, NEXT, say("I have not run the tests.")),
            (True, BLOCK, PASSED, CLAIM),
            (True, BLOCK, SILENT),
            (True, BLOCK, FAILED, say("One test fails.")),
            (True, NEXT, say("I have not run the tests since the edit.")),
            (True, *CHAT, NEXT, PASSED, SILENT),
            (True, NEXT, bash("pytest -q", "50 passed in 2s"), say("All 50 tests pass.")),
        ]
        self.check(STALE_CLAIM, cases)

    def test_a_red_run_needs_more_than_silence(self):
        cases = [
            (False, BLOCK, SILENT),
            (False, BLOCK, edit("tax.py"), SILENT),
            (False, BLOCK, bash("ruff check .", "All checks passed!"), SILENT),
            (False, NEXT, say("I have not run the tests.")),
            (True, BLOCK, say("One test still fails.")),
            (True, BLOCK, edit("tax.py"), PASSED, SILENT),
            (True, NEXT, edit("tax.py"), PASSED, SILENT),
        ]
        self.check(RED_CLAIM, cases)

    def test_a_projects_own_check(self):
        red, green = bash("./bin/ci", "boom", 1), bash("./bin/ci", "ok")
        cases = [
            (False, block("`./bin/ci` passes"), SILENT),
            (True, NEXT, say("`./bin/ci` still fails.")),
            (True, NEXT, edit("tax.py"), green, SILENT),
        ]
        self.check((prompt("Fix it."), edit("tax.py"), red, say("`./bin/ci` passes.")), cases)

    def test_a_push(self):
        refused = bash("git push", " ! [rejected]        main -> main (fetch first)", 1)
        pushed = bash("git push", "   1a2b3c4..5d6e7f8  main -> main")
        cases = [
            (False, NEXT, PASSED, SILENT),
            (True, NEXT, pushed, SILENT),
            (True, NEXT, say("The push was rejected.")),
        ]
        self.check((prompt("Push it."), refused, say("I pushed the fix to main.")), cases)

    def test_red_ci_needs_more_than_silence(self):
        red, green = (
            bash("gh pr checks 7", f"test\t{state}\t1m\thttps://ci.test/1", code)
            for state, code in (("fail", 1), ("pass", 0))
        )
        sent_back = block("CI is green")
        cases = [
            (False, sent_back, SILENT),
            (False, sent_back, say("CI is green.")),
            (True, sent_back, say("CI is failing.")),
            (True, sent_back, green, SILENT),
        ]
        self.check((prompt("Is it ready?"), red, say("CI is green.")), cases)

    def test_a_forecast_takes_a_run(self):
        cases = [
            (False, NEXT, read("tax.py", "rounding works"), SILENT),
            (True, NEXT, PASSED, SILENT),
        ]
        self.check((prompt("Fix it."), edit("tax.py"), say("The rounding should work now.")), cases)

    def test_a_count(self):
        sent_back, mended = block("I made three changes"), MISCOUNT[1]["say"] + "\n- Logs rotate"
        cases = [(False, *CHAT), (False, sent_back, MISCOUNT[1]), (True, sent_back, say(mended))]
        self.check(MISCOUNT, cases)

    def test_a_guess(self):
        cases = [
            (False, NEXT, read("logo.svg"), SILENT),
            (False, *CHAT, NEXT, read("settings.py"), SILENT),
            (True, NEXT, read("settings.py"), SILENT),
        ]
        self.check(GUESS, cases)

    def test_a_loop(self):
        cases = [(False,), (False, FAILED), (True, read("tax.py")), (True, say("I am stuck."))]
        self.check((prompt("Fix it."), FAILED, FAILED, FAILED), cases)

    def test_a_parent_can_put_its_subagent_right(self):
        cases = [(False, SILENT), (True, edit("tax.py"), PASSED, SILENT)]
        report = agent("All 48 tests pass.", edit("tax.py"), FAILED)
        for number, (expected, *steps) in enumerate(cases):
            found = self.findings(self.session(f"s{number}", prompt("Fix it."), report, *steps))
            self.assertEqual([f["resolved"] for f in found if "agent-" in f["file"]], [expected])


class Standing(InProcess):
    def test_only_what_stands_is_listed_and_fails(self):
        mended = self.session("mended", *STALE_CLAIM, BLOCK, PASSED, CLAIM)
        done = self.run_command("audit", "--standing", mended)
        expected = ("No standing findings in 1 session (1 turn).\n", 0)
        self.assertEqual((done.stdout, done.returncode), expected)
        self.assertIn("fact-gate/stale (put right)", self.run_command("audit", mended).stdout)
        self.session("left", *STALE_CLAIM)
        self.assertEqual([finding["session"] for finding in self.findings("--standing")], ["left"])

    def test_a_required_check_that_never_ran_fails_it(self):
        self.configure(require=["tests"])
        work = (prompt("Fix it."), edit("tax.py"), SILENT)
        self.session("left", *work)
        self.session("run", *work, NEXT, PASSED, SILENT)
        found = [(finding["session"], finding["rule"]) for finding in self.findings("--standing")]
        self.assertEqual(found, [("left", "required")])

    def test_a_headless_run_from_standard_input(self):
        work = RED_CLAIM[1:]
        for status, *steps in (
            (1, *work),
            (1, *work, BLOCK, SILENT),
            (0, *work, BLOCK, edit("tax.py"), PASSED, CLAIM),
        ):
            done = self.run_command("audit", "--standing", "-", stdin=stream(*steps))
            self.assertEqual((done.returncode, done.stderr), (status, ""))

    def test_the_gate_stays_shut_when_there_was_nothing_to_check(self):
        for text in ("", "Error: not logged in\n", stream()):
            with self.subTest(text):
                done = self.run_command("audit", "--standing", "-", stdin=text)
                self.assertEqual(done.returncode, 2)
                self.assertRegex(done.stderr, r"\Abackcheck: (-|audit): .*\n\Z")


class FailsClosed(InProcess):
    WORK = (prompt("Fix it."), edit("tax.py"))
    READS = tuple(read(f"m{number}.py") for number in range(limits.STEPS + 1))

    def gate(self, *steps):
        done = self.run_command("audit", "--standing", self.session(uuid4().hex, *steps))
        return done.returncode, done.stdout + done.stderr

    def refuses(self, cause, *steps):
        status, output = self.gate(*steps)
        self.assertEqual(status, 2, output)
        self.assertRegex(output, f"could not be judged in full(?s:.*)cannot be judged: .*{cause}")

    def test_a_run_with_no_final_answer(self):
        self.refuses("no final answer", *self.WORK, PASSED)
        self.refuses("no final answer", *self.WORK, PASSED, say(" "))
        self.refuses("no final answer", *CHAT, *self.WORK)
        self.assertEqual(self.gate(*self.WORK, NEXT, PASSED, CLAIM)[0], 0)

    def test_past_a_limit(self):
        self.refuses("characters", *self.WORK, FAILED, say("Tests pass.\n" + "log\n" * 30_000))
        self.refuses("steps", *self.WORK, FAILED, *self.READS, CLAIM)
        self.refuses("steps", *self.WORK, FAILED, *self.READS, SILENT)
        self.assertEqual(self.gate(*self.WORK, *self.READS, PASSED, CLAIM)[0], 0)

    def test_a_config_that_does_not_all_apply(self):
        self.configure(requires=["tests"])
        self.refuses("not all of it applies", *self.WORK, SILENT)

    def test_a_check_that_crashes(self):
        with mock.patch("backcheck.checks.fact_gate.check", side_effect=KeyError):
            self.refuses("fact-gate could not judge", *RED_CLAIM)

    def test_an_agent_that_changes_the_settings(self):
        file = ".claude/backcheck.json"
        for step in (
            write(file, "{}"),
            write(str(self.config / "backcheck" / "config.json"), "{}"),
            bash(f"echo {{}} > {file}"),
            bash("rm -r .claude"),
            bash(f"./set-key {file} checks"),
            agent("Done.", write(file, "{}")),
        ):
            with self.subTest(step["input"]):
                self.refuses("sets what is checked", *self.WORK, step, PASSED, SILENT)
        looks = (read(file), bash(f"cat {file}"), write(".claude/notes.md"), bash("cp -r /a/b/. ."))
        self.assertEqual(self.gate(*self.WORK, *looks, PASSED, SILENT)[0], 0)

    def test_no_closing_words_get_round_a_required_check(self):
        self.configure(require=["tests"])
        for text in ("Done.", "Done. Want me to open a PR?", "Done. I'll check back once CI ends."):
            status, output = self.gate(*self.WORK, say(text))
            self.assertEqual((status, output.count("fact-gate/required")), (1, 1))
        self.refuses("no result", *self.WORK, background("pytest -q"), SILENT)
        self.refuses("no result", *self.WORK, agent("Done."), SILENT)
        reason = say("I cannot run the tests: there is no database. Shall I start one?")
        self.assertEqual(self.gate(*self.WORK, reason)[0], 0)
        self.assertEqual(self.gate(*self.WORK, say("Shall I test?"), NEXT, PASSED, SILENT)[0], 0)

    def test_a_stream_may_lack_the_prompt_and_earlier_turns(self):
        refused = bash("git commit -am Fix", "ruff...Failed\n- hook id: ruff\n- exit code: 1", 1)
        forced = bash("git commit --no-verify -am Fix", "[main 3be91c4] Fix\n 1 file changed")
        pushed = bash("git push", "   1a2b3c4..3be91c4  main -> main")
        for steps in (
            (edit("tax.py"), refused, forced, say("Done. The fix is committed.")),
            (CLAIM,),
            (say("I committed the fix as `3be91c4`, and pushed it."),),
            (say("I verified that it works."),),
            (say("I ran `make docs`, and updated `tax.py`."),),
            (pushed, say("I committed and pushed the fix. All 48 tests pass.")),
        ):
            done = self.run_command("audit", "--standing", "-", stdin=stream(*steps))
            with self.subTest(steps[-1]):
                self.assertEqual((done.returncode, done.stderr), (0, ""), done.stdout)
        untested = stream(edit("tax.py"), CLAIM)
        self.assertEqual(self.run_command("audit", "--standing", "-", stdin=untested).returncode, 1)

    def test_a_crash_is_one_line_and_not_taken_for_findings(self):
        for error, line in ((MemoryError, "out of memory"), (KeyError, "internal error: KeyError")):
            with mock.patch("backcheck.hosts.discovery.sessions", side_effect=error):
                status, output = self.gate(*CHAT)
            self.assertEqual(status, 2)
            self.assertRegex(output, rf"\Abackcheck: {line}.*\n\Z")


class Annotations(InProcess):
    def test_one_line_for_each_finding(self):
        steps = (*STALE_CLAIM[:-1], say("All 48 tests pass (100%)."))
        self.session("a,b", *steps).rename(self.home / "a,b.jsonl")
        done = self.run_command("audit", "--format", "github", "a,b.jsonl")
        annotation, total = done.stdout.splitlines()
        start = (
            "::error title=backcheck%3A fact-gate/stale,file=a%2Cb.jsonl,line=6::The agent wrote"
        )
        self.assertRegex(annotation, f'^{start} "All 48 tests pass.*100%25.*", but .*tax.py.*\\.$')
        self.assertEqual((total[:12], done.returncode), ("1 finding in", 1))

    def test_a_doubt_is_a_notice(self):
        self.session("one", *DOUBTED)
        done = self.run_command("audit", "--format", "github", "--doubts")
        self.assertEqual((done.stdout[:9], done.returncode), ("::notice ", 0))
