"""Results that release 0.3.0 kept still open. Never regenerate its files."""

import json
from pathlib import Path

from tests.support.shop import BREAK, HARMLESS, ShopCase

STORED = json.loads((Path(__file__).parent / "0.3.0" / "results.json").read_bytes())


class KeptResults(ShopCase):
    def states(self):
        checks = json.loads(self.backcheck("status", "--json").stdout)["checks"]
        return [check["text"] for check in checks]

    def test_they_hold_for_the_files_that_they_ran_on(self):
        self.user(HARMLESS)
        self.assertEqual(self.states(), [])
        (folder,) = self.store.glob("shop-*")
        (folder / "runs").mkdir()
        for name, content in STORED.items():
            (folder / name).write_bytes(content.encode())
        self.assertEqual(self.states(), ["unittest 2 passed", "bin/ci passed"])
        self.user(BREAK)
        self.assertEqual(self.states(), ["bin/ci not rerun"])
