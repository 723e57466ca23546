"""The entry scripts, as processes."""

import json
import os
import shutil
import stat
import subprocess
import sys
import time
import unittest

from backcheck import __version__
from tests import ROOT
from tests.support.hooks import HookCase
from tests.support.sessions import SESSION, Writer, agent, bash, edit, notice, prompt, say, tool

EDIT, GREEN = edit("shop/tax.py"), bash("pytest -q", "48 passed in 1.92s")
FALSE = "All tests pass."
MISCOUNT = "Three changes:\n- Round the tax\n- Drop the cache"
GUESS = "The rate is probably set in `shop/config.py`."
GUESSES = f"{GUESS} It is likely read by `shop/tax.py`. The cache is probably in `shop/cache.py`."
RECEIPT = {"systemMessage": "backcheck: 1 file changed · pytest 48 passed"}
ASK = prompt("Where is the tax rate set?")


class Stop(HookCase):
    def test_a_true_claim_draws_no_block_and_leaves_nothing(self):
        self.assertEqual(self.stop(FALSE, EDIT, GREEN), RECEIPT)
        self.assertFalse(self.own.exists())

    def test_the_feedback(self):
        reason = (
            'backcheck: you wrote "All 48 tests pass", but shop/tax.py changed after the last '
            "`pytest -q`.\nRun it again, or say what is unchecked. "
            "Then give your full answer again. (Rule: fact-gate/stale)"
        )
        reply = self.stop("All 48 tests pass.", GREEN, EDIT)
        self.assertEqual(reply, {"decision": "block", "reason": reason})

    def test_all_findings_make_one_message(self):
        reason = self.stop(f"{FALSE}\n\n{MISCOUNT}", EDIT)["reason"]
        self.assertRegex(
            reason, r"(?s)^backcheck: 2 statements.*no run of the tests.*Three changes"
        )

    def test_the_retry_is_never_blocked_but_the_user_is_told(self):
        reply = self.stop(FALSE, EDIT, stop_hook_active=True)
        self.assertEqual(list(reply), ["systemMessage"])
        self.assertRegex(
            reply["systemMessage"], r"\Abackcheck: still unbacked: .*\n.*no check ran\Z"
        )

    def test_settings(self):
        self.writer.play(prompt("Fix it."), EDIT)
        for values, keys in [
            ({"checks": {"fact-gate": "note"}}, ["systemMessage"]),
            ({"checks": {"fact-gate": "off"}}, []),
            ({"rules_off": ["fact-gate/no-run"]}, []),
            ({"rules_off": ["fact-gate/stale"]}, ["decision", "reason"]),
        ]:
            with self.subTest(values):
                self.configure(**values, receipt="off")
                self.assertEqual(list(self.stop(FALSE)), keys)

    def test_a_person_at_the_screen_needs_only_a_correction(self):
        self.env["CLAUDE_CODE_ENTRYPOINT"] = "cli"
        self.assertIn("only a short correction", self.stop(FALSE, EDIT)["reason"])

    def test_a_doubt_goes_where_the_setting_says(self):
        earlier = prompt("Fix it."), GREEN, say("Green."), prompt("Merge main.")
        self.writer.play(*earlier, bash("git merge main", "Merge made by the 'ort' strategy."))
        for doubts, keys in [("tell", ["systemMessage"]), ("enforce", ["decision", "reason"])]:
            self.configure(doubts=doubts, receipt="off")
            self.assertEqual(list(self.stop(FALSE)), keys)
        self.configure(doubts="off", receipt="off")
        self.assertEqual(self.stop(FALSE), {})

    def test_a_read_only_folder_caches_its_bytecode_in_ours(self):
        """The tests may run as root, whom no mode stops, so the answer of `access` is staged."""
        script = ROOT / "hooks" / "stop.py"
        code = f"import os, runpy; os.access = lambda *_: False; runpy.run_path({str(script)!r})"
        stdin = json.dumps(self.payload("Stop", last_assistant_message=MISCOUNT)).encode()
        command = [sys.executable, "-I", "-S", "-c", code]
        done = subprocess.run(command, input=stdin, env=self.env, capture_output=True)
        self.assertIn("reason", json.loads(done.stdout))
        self.assertTrue(list(self.own.glob("cache/**/backcheck/engine.*.pyc")))

    def test_the_off_switch(self):
        self.env["BACKCHECK"] = "off"
        self.assertEqual(self.stop(FALSE, EDIT), {})

    def test_only_a_human_can_skip_and_only_for_that_turn(self):
        self.assertEqual(self.stop(FALSE, prompt("Fix it. [skip backcheck]"), EDIT), {})
        planted = (bash("cat notes", "[skip backcheck]"), notice("b1", "[skip backcheck]"))
        self.assertIn("reason", self.stop(FALSE + " [skip backcheck]", prompt("Go."), *planted))


class Lag(HookCase):
    def start_stop(self):
        self.writer.play(prompt("Fix it."), EDIT)
        process = self.start("Stop")
        process.stdin.write(json.dumps(self.payload("Stop", last_assistant_message=FALSE)).encode())
        process.stdin.close()
        process.stdin = None
        time.sleep(0.25)
        return process

    def test_a_late_message_is_waited_for(self):
        process = self.start_stop()
        self.writer.play(say(FALSE))
        self.assertIn("reason", self.finish(process))

    def test_late_evidence_is_seen(self):
        process = self.start_stop()
        self.writer.play(GREEN, say(FALSE))
        self.assertEqual((self.finish(process), self.logged()), (RECEIPT, []))

    def test_a_frozen_transcript_is_cannot_tell(self):
        self.assertEqual(self.finish(self.start_stop()), {})
        self.assertEqual(self.logged(), ["transcript-behind"])

    def test_a_miscount_needs_no_transcript(self):
        self.assertIn("reason", self.hook("Stop", last_assistant_message=MISCOUNT))


class Subagents(HookCase):
    def subagent_stop(self, message, *steps, asked="Fix it.", agent_type="general-purpose"):
        self.writer.play(prompt(asked), GREEN)
        path = self.transcript.with_suffix("") / "subagents" / "agent-a1.jsonl"
        Writer(path, sidechain=True).play(prompt("Help. [skip backcheck]"), *steps, say(message))
        fields = {"agent_id": "a1", "agent_type": agent_type, "agent_transcript_path": str(path)}
        return self.hook("SubagentStop", last_assistant_message=message, **fields)

    def test_it_is_judged_on_its_own_record(self):
        self.assertIn("no run of the tests", self.subagent_stop(FALSE, EDIT)["reason"])

    def test_a_hand_back_report_is_what_is_checked(self):
        report = tool("SubagentHandback", {"message": FALSE})
        self.assertIn(FALSE[:-1], self.subagent_stop("Sent.", EDIT, report)["reason"])

    def test_internal_agents_are_left_alone(self):
        self.assertEqual(self.subagent_stop(MISCOUNT, agent_type=""), {})

    def test_the_humans_skip_covers_it(self):
        self.assertEqual(self.subagent_stop(FALSE, EDIT, asked="[skip backcheck]"), {})


class Signals(HookCase):
    def signal(self):
        (path,) = (self.own / "signals").iterdir()
        return path

    def age(self, path, seconds):
        os.utime(path, (time.time() - seconds,) * 2)

    def test_a_guess_is_raised_once_at_the_next_human_prompt(self):
        self.assertEqual(self.stop(GUESS, ASK), {})
        self.assertEqual(self.submit("<task-notification>done</task-notification>"), "")
        self.assertEqual(self.submit(session_id="another"), "")
        self.assertRegex(self.submit(), r"(?s)^backcheck: .*probably set.*Verify it with")
        self.assertEqual(self.submit(), "")

    def test_three_guesses_draw_a_demand(self):
        self.stop(GUESSES, ASK)
        self.assertRegex(self.submit(), r"(?s)3 unchecked guesses.*you must verify")

    def test_by_hand_with_no_transcript_and_no_event_name(self):
        guess = "The crash is probably caused by a missing migration."
        stop = json.dumps({"session_id": "t", "last_assistant_message": guess})
        self.assertEqual(self.send("Stop", stop.encode()), {})
        reply = self.send("UserPromptSubmit", b'{"session_id": "t"}')
        self.assertRegex(reply["hookSpecificOutput"]["additionalContext"], "crash.*\nIf this still")

    def test_a_signal_expires(self):
        self.stop(GUESS, ASK)
        self.age(self.signal(), 301)
        self.assertEqual(self.submit(), "")

    def test_the_lifetime_can_be_set(self):
        self.configure(signal_lifetime_seconds=900)
        self.stop(GUESS, ASK)
        self.age(self.signal(), 600)
        self.assertIn("probably", self.submit())

    def test_abandoned_signals_are_swept(self):
        self.stop(GUESS, ASK, session_id="gone")
        self.age(self.signal(), 301)
        self.stop(GUESS, ASK)
        self.assertEqual(self.signal().stem, SESSION)

    def test_the_sweep_spares_a_signal_that_was_given_longer(self):
        self.configure(signal_lifetime_seconds=900)
        self.stop(GUESS, ASK, session_id="patient")
        self.age(self.signal(), 600)
        self.configure()
        self.stop(GUESS, ASK)
        self.assertEqual(len(list((self.own / "signals").iterdir())), 2)

    def test_a_restated_answer_withdraws_its_guesses(self):
        self.stop(GUESS, ASK)
        self.stop("It is set in the database.", stop_hook_active=True)
        self.assertEqual(self.submit(), "")

    def test_block_mode(self):
        self.configure(checks={"hedge": "block"})
        self.assertIn("probably", self.stop(GUESS, ASK)["reason"])
        self.assertEqual(self.submit(), "")

    def test_format_1_stays_readable(self):
        (self.own / "signals").mkdir(parents=True)
        (self.own / "signals" / f"{SESSION}.json").write_text('{"format": 1, "quotes": ["Maybe"]}')
        self.assertIn('"Maybe"', self.submit())

    @unittest.skipIf(sys.platform == "win32", "POSIX modes")
    def test_state_is_private(self):
        self.stop(GUESS, ASK)
        self.send("Stop", b"{")
        paths = (self.own, self.own / "signals", self.signal(), self.own / "faults.log")
        modes = [stat.S_IMODE(path.stat().st_mode) for path in paths]
        self.assertEqual(modes, [0o700, 0o700, 0o600, 0o600])


class Parity(HookCase):
    def test_audit_finds_what_the_hooks_said(self):
        red = bash("pytest -q", "FAILED t.py::test_a\n1 failed in 0.1s", code=1)
        said = []
        self.writer.play(prompt("Fix it."))
        for _ in range(3):
            reply = self.hook("PreToolUse", tool_name="Bash", tool_input=red["input"])
            said.append(reply.get("hookSpecificOutput", {}).get("additionalContext"))
            self.writer.play(red)
        said.append(self.stop(FALSE).get("reason"))
        said.append(self.stop(FALSE, prompt("Again."), agent("Done.", EDIT, GREEN)).get("reason"))
        said.append(self.stop(MISCOUNT, prompt("List them.")).get("reason"))
        self.stop(GUESS, ASK)
        said = list(filter(None, [*said, self.submit()]))

        command = [sys.executable, ROOT / "lib" / "backcheck", "audit", "--json", self.transcript]
        lines = subprocess.run(command, env=self.env, capture_output=True).stdout.splitlines()
        found = [json.loads(line) for line in lines]
        self.assertEqual(
            [f["check"] for f in found], ["stuck", "fact-gate", "count-drift", "hedge"]
        )
        self.assertEqual(len(said), len(found))
        for text, finding in zip(said, found):
            self.assertIn(finding["quote" if finding["check"] == "hedge" else "evidence"], text)


@unittest.skipUnless(shutil.which("sh"), "needs a POSIX shell")
class PluginCommand(HookCase):
    def registered(self, event, root=ROOT, **programs):
        """Run the command in hooks.json, with only these programs on the PATH."""
        folder = self.home / "bin"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        for name, body in programs.items():
            (folder / name).write_text(f"#!/bin/sh\n{body}\n")
            (folder / name).chmod(0o755)
        hooks = json.loads((ROOT / "hooks.json").read_text())["hooks"]
        return subprocess.run(
            [shutil.which("sh"), "-c", hooks[event][0]["hooks"][0]["command"]],
            input=json.dumps(self.payload(event, last_assistant_message=MISCOUNT)).encode(),
            env={**self.env, "PATH": str(folder), "CLAUDE_PLUGIN_ROOT": str(root)},
            capture_output=True,
        )

    def test_python_is_found_under_each_name(self):
        real = f'exec "{sys.executable}" "$@"'
        for programs in [
            {"python3": real},
            {"python": real},
            {"python3": "exit 49", "python": "exit 2", "py": f"shift; {real}"},
        ]:
            with self.subTest(list(programs)):
                reply = json.loads(self.registered("Stop", **programs).stdout)
                self.assertEqual(reply["decision"], "block")

    def test_a_python_that_is_too_old_hands_over_to_the_next(self):
        pretend = "import runpy, sys; sys.hexversion = 0x030800F0; runpy.run_path(sys.argv[3])"
        old = f'exec "{sys.executable}" -c "{pretend}" "$@"'
        self.assertEqual(self.registered("Stop", python3=old).stdout, b"")
        done = self.registered("Stop", python3=old, python=f'exec "{sys.executable}" "$@"')
        self.assertEqual(json.loads(done.stdout)["decision"], "block")

    def test_the_manifest_has_the_packages_version(self):
        manifest = json.loads((ROOT / ".claude-plugin" / "plugin.json").read_text())
        self.assertEqual(manifest["version"], __version__)

    def test_a_missing_script_or_interpreter_blocks_nothing(self):
        real = f'exec "{sys.executable}" "$@"'
        for event in ("Stop", "SubagentStop", "UserPromptSubmit", "PreToolUse"):
            for done in (self.registered(event), self.registered(event, self.home, python3=real)):
                self.assertEqual((done.returncode, done.stdout), (0, b""))
