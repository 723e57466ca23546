"""Enough sessions that they are replayed on several cores, where the machine has them."""

import json
from pathlib import Path

from backcheck.audit.parallel import FEWEST_SESSIONS
from tests.support.scratch import GUESS, STALE_CLAIM, ScratchHome


class ManySessions(ScratchHome):
    def setUp(self):
        super().setUp()
        self.names = [f"s{number:02}" for number in range(FEWEST_SESSIONS)]
        paths = [self.session(name, *STALE_CLAIM) for name in self.names]
        self.fork(paths[3], "fork", *GUESS)

    def test_findings_come_in_order_and_copies_count_once(self):
        found = map(json.loads, self.run_command("audit", "--json").stdout.splitlines())
        expected = [*((name, "fact-gate") for name in self.names), ("fork", "hedge")]
        self.assertEqual([(Path(f["file"]).stem, f["check"]) for f in found], expected)
        figures = json.loads(self.run_command("stats", "--json").stdout)
        self.assertEqual(figures["turns"], FEWEST_SESSIONS + 1)

    def test_a_warning_from_one_session_comes_once(self):
        config = self.home / "shop" / ".claude" / "backcheck.json"
        config.parent.mkdir(parents=True)
        config.write_text("{")
        self.session("odd", *GUESS, cwd=str(self.home / "shop"))
        self.assertEqual(self.run_command("audit").stderr.count("backcheck.json"), 1)
