"""A machine whose disk has once been full, or whose locale is not UTF-8."""

import json
from pathlib import Path

from tests import ROOT
from tests.support.home import HomeTest, copy_source


class MachineTest(HomeTest):
    def test_bytecode_that_was_written_in_part_is_written_again(self):
        source = copy_source(self.root / "plugin")
        first = source / "lib" / "backcheck" / "__pycache__"
        sizes = {path: path.stat().st_size for path in source.rglob("*.pyc")}
        for path, size in sizes.items():
            if path.parent == first and path.name.startswith("__init__"):
                self.assertLess(size, 4096)  # one block of a disk
            elif not path.name.startswith("__main__"):
                path.write_bytes(path.read_bytes()[: size // 2])
        hook = ("python3", "-I", "-S", source / "hooks" / "stop.py")
        self.assertIn('"decision": "block"', self.call(*hook, stdin=self.false_claim()))
        self.assertTrue(any(p.stat().st_size > sizes[p] // 2 for p in first.glob("engine.*")))
        self.assertIn("no faults", self.backcheck("doctor", source=source, status=1))

    def test_a_path_is_utf8_whatever_the_locale(self):
        payload = self.false_claim()
        self.assertFalse(Path(json.loads(payload)["transcript_path"]).as_posix().isascii())
        hook = ("python3", "-I", "-S", "-X", "utf8=0", ROOT / "hooks" / "stop.py")
        self.assertIn('"decision": "block"', self.call(*hook, stdin=payload, LC_ALL="C"))
