import re
import subprocess
import sys

from tests.support.home import copy_source
from tests.support.scratch import ScratchHome


class Demo(ScratchHome):
    def test_each_check_catches_something_and_each_change_gets_its_receipt(self):
        done = self.run_command("demo", "--save", "demo.jsonl")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        scenes = done.stdout.split("\n\n")[1:-1]
        spoken = {s.partition(":")[0]: len(re.findall(r"\n  backcheck ", s)) for s in scenes}
        checks = ["fact-gate", "hedge", "stuck", "count-drift"]
        self.assertEqual(spoken, {**dict.fromkeys(checks, 1), "receipt": 0})
        self.assertEqual([finding["check"] for finding in self.findings("demo.jsonl")], checks)
        reactions = self.figures("demo.jsonl")["follow_through"]
        heeded = [(row["total"], row["verified"], row["corrected"]) for row in reactions]
        self.assertEqual(heeded, [(2, 1, 1), (1, 1, 0), (1, 1, 0)])
        receipts = re.findall(r"\n  receipt +1 file changed · (.*)", done.stdout)
        shipped = "pytest 48 passed · committed 3be91c4 · not pushed"
        self.assertEqual(receipts, ["pytest 1 failed", shipped, "pytest not rerun"])
        self.assertIn("short correction", done.stdout)

    def test_the_users_own_files_and_settings_play_no_part(self):
        (self.config / "backcheck").mkdir(parents=True)
        (self.config / "backcheck" / "config.json").write_text('{"checks": {"hedge": "off"}}')
        (self.home / "taken.jsonl").write_text("mine")
        before = sorted(self.home.rglob("*"))
        done = self.run_command("demo", "--save", "taken.jsonl", BACKCHECK="off")
        self.assertEqual(done.stdout.count("\n  backcheck "), 4)
        self.assertEqual((done.returncode, (self.home / "taken.jsonl").read_text()), (2, "mine"))
        self.assertEqual(sorted(self.home.rglob("*")), before)

    def test_it_fails_when_a_hook_does(self):
        copy_source(self.home)
        command = [sys.executable, self.home / "lib" / "backcheck", "demo"]
        for script, hint in (("", "did not answer"), ("raise SystemExit(1)", "did not run")):
            (self.home / "hooks" / "stop.py").write_text(script)
            done = subprocess.run(command, env=self.environment(), capture_output=True, text=True)
            self.assertEqual(done.returncode, 1)
            self.assertIn(hint, done.stderr)
