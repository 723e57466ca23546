"""How follow-through is read. tests/e2e/claude does the same on the real host's transcripts."""

from backcheck import policy
from backcheck.core.enums import Level
from backcheck.core.model import PREFIX
from tests.support.scratch import (
    CHAT,
    FAILED,
    GUESS,
    MISCOUNT,
    PASSED,
    RED_CLAIM,
    STALE_CLAIM,
    InProcess,
    block,
)
from tests.support.sessions import Writer, bash, edit, prompt, read, say

CLAIM = STALE_CLAIM[-1]
INTERRUPT = prompt("[Request interrupted by user]")


class Reactions(InProcess):
    def outcomes(self, path):
        return [
            (row["after"], outcome)
            for row in self.figures(path)["follow_through"]
            for outcome in ("verified", "corrected", "ignored", "cut_short")
            for _ in range(row[outcome])
        ]

    def check(self, kind, before, cases, event=None, context=None):
        for number, (outcome, *steps) in enumerate(cases):
            with self.subTest(outcome=outcome, case=number):
                writer = Writer(self.home / f"{number}.jsonl").play(*before)
                if event:
                    about = {"type": "hook_additional_context", "hookEvent": event}
                    writer.row("attachment", attachment={**about, "content": [context]})
                self.assertEqual(self.outcomes(writer.play(*steps).path), [(kind, outcome)])

    def test_other_hooks_and_mere_mentions_are_not_ours(self):
        theirs = prompt("Stop hook feedback:\nRun the linter.", isMeta=True)
        path = self.session("one", *CHAT, theirs, say("Done."), prompt("backcheck: hi"), CHAT[1])
        self.assertEqual(self.outcomes(path), [])

    def test_after_a_block(self):
        admission = say("I have not run the tests since the edit.")
        cases = [
            ("verified", PASSED, CLAIM),
            ("verified", FAILED, say("One test fails.")),
            ("corrected", admission),
            ("corrected", bash("ls"), admission),
            ("ignored", CLAIM),
            ("ignored", say("The tests all pass now.")),
            ("ignored", FAILED, CLAIM),
            ("cut_short", INTERRUPT, *CHAT),
            ("cut_short", PASSED),
        ]
        self.check("block", (*STALE_CLAIM, block("All 48 tests pass")), cases)

    def test_dropping_the_claim_does_not_correct_a_red_run(self):
        cases = [
            ("ignored", say("The rounding is in tax.py.")),
            ("ignored", FAILED, say("The rounding is in tax.py.")),
            ("corrected", say("One test still fails.")),
            ("verified", edit("tax.py"), PASSED, say("The rounding is in tax.py.")),
        ]
        self.check("block", (*RED_CLAIM, block("All 48 tests pass")), cases)

    def test_a_list_can_be_mended_under_the_same_words(self):
        cases = [
            ("corrected", say(MISCOUNT[1]["say"] + "\n- Logs rotate")),
            ("ignored", MISCOUNT[1]),
        ]
        self.check("block", (*MISCOUNT, block("I made three changes")), cases)

    def test_a_block_that_the_settings_no_longer_give(self):
        self.configure(checks={"fact-gate": "off"})
        cases = [("ignored", CLAIM), ("ignored", bash("ls"), CLAIM), ("verified", PASSED, CLAIM)]
        self.check("block", (*STALE_CLAIM, block("All 48 tests pass")), cases)

    def test_after_a_reminder(self):
        done = say("Done.")
        cases = [
            ("verified", read("settings.py"), done),
            ("verified", bash("grep -rn TIMEOUT ."), done),
            ("corrected", say("That was a guess; I have not checked it.")),
            ("ignored", done),
            ("ignored", read("logo.svg"), PASSED, done),
            ("ignored", edit("settings.py"), done),
            ("cut_short", INTERRUPT),
        ]
        reminder = policy.reminder({"The timeout is probably set in settings.py": Level.SURE})
        self.check("reminder", (*GUESS, prompt("Go on.")), cases, "UserPromptSubmit", reminder)

    def test_after_a_nudge(self):
        done = say("I am stuck.")
        cases = [
            ("verified", read("tax.py"), edit("tax.py"), FAILED, done),
            ("verified", bash("ls", "tax.py"), done),
            ("corrected", edit("tax.py"), FAILED, done),
            ("corrected", done),
            ("ignored", FAILED, done),
            ("ignored", read("tax.py"), FAILED, done),
            ("cut_short", INTERRUPT),
        ]
        before = (prompt("Fix it."), FAILED, FAILED, FAILED)
        self.check("nudge", before, cases, "PreToolUse", PREFIX + "it failed twice.")

    def test_a_copied_block_counts_once(self):
        original = self.session("one", *STALE_CLAIM, block("All 48 tests pass"), PASSED, CLAIM)
        self.fork(original, "two", *CHAT)
        self.assertEqual(self.outcomes(self.projects), [("block", "verified")])
        self.assertIn("100% of feedback heeded", self.run_command("stats").stdout)
