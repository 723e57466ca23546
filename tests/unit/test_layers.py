"""Imports point one way, and the pure layers touch nothing outside themselves."""

import ast
import unittest

from tests import ROOT

PACKAGE = ROOT / "lib" / "backcheck"
PURE = """limits patterns settings cues model jsontext paths programs prose shell changes runners
    claims evidence checks policy engine""".split()
IMPURE = """files claude log config signals live hook installer review report demo commands cli
    __main__""".split()
LAYERS = ["__init__", *PURE, *IMPURE]
PURE_LIBRARY = {"__future__", "ast", "collections", "fnmatch", "itertools", "json", "re"}
PURE_LIBRARY |= {"codecs", "typing", "warnings"}


def imports():
    """(file, its layer, a dotted name that it imports)."""
    for path in PACKAGE.rglob("*.py"):
        layer = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                stem = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((path, layer, stem + alias.name) for alias in node.names)


class Layers(unittest.TestCase):
    def test_imports_point_down_the_list(self):
        upward = [
            (path.name, name)
            for path, layer, name in imports()
            if name.startswith("backcheck.")
            and name != "backcheck.__version__"
            and LAYERS.index(name.split(".")[1]) > LAYERS.index(layer)
        ]
        self.assertEqual(upward, [])

    def test_pure_layers_import_nothing_that_reaches_outside(self):
        used = {name.split(".")[0] for _, layer, name in imports() if layer in PURE}
        self.assertLessEqual(used, PURE_LIBRARY | {"backcheck"})
