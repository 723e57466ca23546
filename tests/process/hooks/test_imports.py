"""What each path loads. A hook's time is mostly imports, and unlike time they are exact."""

import json

from tests.support.hooks import HookCase
from tests.support.sessions import bash, edit, prompt, say

SLOW = {"dataclasses", "typing", "pathlib", "tempfile", "subprocess", "hashlib", "argparse"}
SLOW |= {"shlex", "datetime", "contextlib", "ast", "shutil"}
ENTRY = {"hook", "limits", "claude", "claude.payloads", "claude.folders", "live"}
CLAIM = "All 48 tests pass."


class Imports(HookCase):
    def loaded(self, event, message="I changed the rounding to fix the error.", **fields):
        """Our modules that the event loads, once the slow library modules are ruled out."""
        steps = edit("shop/tax.py"), bash("pytest -q | tail -3", "48 passed in 1.9s")
        self.writer.play(prompt("Fix it."), *steps, say(message))
        stdin = json.dumps(self.payload(event, last_assistant_message=message, **fields))
        _, trace = self.start(event, "-X", "importtime").communicate(stdin.encode())
        names = {line.rpartition("|")[2].strip() for line in trace.decode().splitlines()}
        self.assertEqual((names & SLOW, self.logged()), (set(), []))
        return {name.partition(".")[2] for name in names if name.startswith("backcheck.")}

    def test_a_prompt(self):
        self.assertEqual(self.loaded("UserPromptSubmit"), ENTRY | {"live.prompt", "signals"})

    def test_a_stop_with_nothing_to_check(self):
        gates = {"checks", "checks.fact_gate", "checks.hedge", "checks.count_drift", "cues"}
        rest = {"live.stop", "config", "settings", "engine"}
        self.assertEqual(self.loaded("Stop"), ENTRY | gates | rest)

    def test_a_call_loads_no_parser(self):
        loaded = self.loaded("PreToolUse", tool_name="Bash", tool_input={"command": "ls"})
        self.assertIn("checks.stuck", loaded)
        self.assertEqual(loaded & {"shell", "prose", "runners", "policy"}, set())

    def test_a_true_claim_loads_only_its_own_rules(self):
        loaded = self.loaded("Stop", CLAIM)
        self.assertIn("checks.fact_gate.results", loaded)
        others = {"checks.fact_gate.git", "checks.hedge.judge", "policy", "signals", "live.veto"}
        self.assertEqual(loaded & others, set())
