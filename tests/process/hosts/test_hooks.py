"""The entry scripts as each other agent runs them, on a machine with no Claude Code."""

import json
import subprocess
import sys

from backcheck import hosts
from tests import ROOT
from tests.support.hooks import SECONDS_CAP, HookCase
from tests.support.sessions import bash, edit, prompt, say
from tests.support.writers import HOOKED

CLAIM, GUESS = "All tests pass.", "The slowness is probably caused by the cache in shop/cache.py."
GREEN, RED = bash("pytest -q", "3 passed in 0.1s"), bash("pytest -q", "1 failed in 0.1s", 1)


class Agents(HookCase):
    def begin(self, name, *steps):
        del self.env["CLAUDE_CONFIG_DIR"]
        self.agent = HOOKED[name](self.home, session=f"{name:-<36}").play(prompt("Fix it."), *steps)

    def each(self, test, *steps):
        for name in HOOKED:
            with self.subTest(name):
                self.setUp()
                self.begin(name, *steps)
                test()
                self.assertEqual(self.logged(), [])

    def launch(self, script, *flags):
        command = [sys.executable, "-I", "-S", str(ROOT / "hooks" / script), *flags]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(command, env=self.env, **pipes)

    def fire(self, script, payload, flagged=True):
        """The lines that it printed, merged into one object."""
        with self.launch(script, *("--host", self.agent.host) * flagged) as process:
            output, errors = process.communicate(json.dumps(payload).encode(), SECONDS_CAP)
        self.assertEqual((process.returncode, errors), (0, b""))
        return {k: v for line in output.splitlines() for k, v in json.loads(line).items()}

    def answer(self, text):
        return self.fire("stop.py", self.agent.play(say(text)).stop(text))

    def test_a_false_claim_is_sent_back_once_a_turn(self):
        def test():
            reply = self.answer(CLAIM)
            self.assertEqual(set(reply), {"decision", "reason"})
            self.agent.feedback(reply["reason"])
            self.agent.play(RED, say(CLAIM))
            again = self.agent.stop(CLAIM)
            again["stop_hook_active"] = self.agent.host == "copilot"  # which has its own cap
            self.assertNotIn("decision", self.fire("stop.py", again))
            self.agent.play(prompt("Fix it."), edit("b.py"), RED)
            self.assertIn("decision", self.answer(CLAIM))

        self.each(test, edit("a.py"), RED)

    def test_a_true_claim_gets_a_receipt(self):
        def test():
            reply = self.answer(CLAIM)
            shown = "message" if self.agent.host == "copilot" else "systemMessage"
            self.assertEqual(set(reply) - {"type"}, {shown})
            self.assertRegex(reply[shown], "^backcheck: .*3.* passed")

        self.each(test, edit("a.py"), GREEN)

    def test_config_and_the_reminder(self):
        def test():
            self.configure(receipt="off")
            self.assertEqual(self.answer(GUESS), {})
            told = [self.fire("user_prompt_submit.py", self.agent.submit("Go on.")) for _ in "12"]
            self.assertEqual(["your last answer" in str(reply) for reply in told], [True, False])

        self.each(test, edit("a.py"))

    def test_the_nudge(self):
        def test():
            reply = self.fire("pre_tool_use.py", self.agent.before(RED))
            if self.agent.host != "copilot":
                reply = reply.pop("hookSpecificOutput")
            self.assertRegex(reply["additionalContext"], "^backcheck: this is")

        self.each(test, RED, RED)

    def test_hooks_registered_for_claude_code_too_speak_once(self):
        def test():
            payload = self.agent.play(say(CLAIM)).stop(CLAIM)
            replies = [self.fire("stop.py", payload, flagged) for flagged in (False, True)]
            self.assertEqual([bool(reply) for reply in replies], [True, False])

        self.each(test, edit("a.py"), RED)

    def test_gemini_is_not_sent_back_again_after_another_hooks_feedback(self):
        self.begin("gemini", edit("a.py"), RED)
        self.agent.feedback(self.answer(CLAIM)["reason"])
        self.agent.play(say("It fails.")).feedback("Run the linter too.")
        self.agent.play(edit("b.py"), RED)
        self.assertNotIn("decision", self.answer(CLAIM))

    def test_gemini_is_sent_back_where_its_prompt_is_recorded_in_other_words(self):
        self.begin("gemini", edit("a.py"), RED)
        self.agent.asked = "Fix @a.py"
        self.assertIn("decision", self.answer(CLAIM))

    def test_our_feedback_uses_up_no_reminder(self):
        for name in ("copilot", "gemini"):
            with self.subTest(name):
                self.setUp()
                self.begin(name, edit("a.py"))
                self.answer(GUESS)
                payloads = map(self.agent.submit, ("backcheck: you wrote that.", "Go on."))
                told = [self.fire("user_prompt_submit.py", payload) for payload in payloads]
                self.assertEqual(list(map(bool, told)), [False, True])

    def test_copilot_is_not_judged_on_an_answer_from_before_the_lag(self):
        self.begin("copilot", edit("a.py"), RED, say(CLAIM))
        self.agent.stop(CLAIM)
        late = self.agent.payload("Stop", transcript_path=str(self.agent.path))
        self.assertEqual((self.fire("stop.py", late), self.logged()), ({}, ["transcript-behind"]))

    def test_bad_input_denies_no_call(self):
        self.begin("copilot")
        for host in hosts.HOOKED:
            for stdin in (b"", b"{", b"[]", b'{"tool_name": 1, "tool_input": [], "cwd": {}}'):
                with self.subTest(stdin, host=host):
                    process = self.launch("pre_tool_use.py", "--host", host)
                    self.assertEqual(self.finish(process, stdin), {})
