"""Imports point one way, with no circles, and the pure layers touch nothing outside themselves."""

import ast
import graphlib
import unittest

from tests import ROOT

PACKAGE = ROOT / "lib" / "backcheck"
PURE = "core calls prose evidence checks engine policy".split()
IMPURE = "store hosts hook audit report install commands cli __main__".split()
LAYERS = ["__init__", *PURE, *IMPURE]
PURE_LIBRARY = set(
    """__future__ ast bisect codecs collections enum fnmatch functools importlib itertools json math
    operator posixpath re typing unicodedata warnings""".split()
)
REACHING_OUT = {"open", "print", "input", "exec", "eval", "__import__"}


def _name(path):
    return ".".join(path.relative_to(PACKAGE).with_suffix("").parts)


TREES = {_name(path): ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")}


def nodes(kind, within=LAYERS):
    """(module, node) for each node of this kind in these layers."""
    chosen = (item for item in TREES.items() if item[0].split(".")[0] in within)
    return [(name, n) for name, tree in chosen for n in ast.walk(tree) if isinstance(n, kind)]


def imports(within=LAYERS):
    """(module, a dotted name that it imports), also inside functions and for typing."""
    return [
        (module, f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name)
        for module, node in nodes((ast.Import, ast.ImportFrom), within)
        for alias in node.names
    ]


def own_imports():
    """(module, the module of ours that holds what it imports)."""
    for module, name in imports():
        head, *parts = name.split(".")
        if head == "backcheck":
            stems = (parts[:length] for length in range(len(parts), -1, -1))
            choices = (".".join(stem + end) for stem in stems for end in ([], ["__init__"]))
            yield module, next(choice for choice in choices if choice in TREES)


def rank(module):
    return LAYERS.index(module.split(".")[0])


class Layers(unittest.TestCase):
    def test_every_module_is_in_a_layer(self):
        self.assertEqual({module.split(".")[0] for module in TREES}, set(LAYERS))

    def test_imports_point_up_the_list(self):
        self.assertEqual([pair for pair in own_imports() if rank(pair[1]) > rank(pair[0])], [])

    def test_there_is_no_circle_even_inside_a_package(self):
        graph = graphlib.TopologicalSorter()
        for module, imported in own_imports():
            graph.add(module, imported)
        try:
            graph.prepare()
        except graphlib.CycleError as error:
            self.fail(" <- ".join(error.args[1]))

    def test_pure_layers_reach_nothing_outside(self):
        used = {name.split(".")[0] for _, name in imports(PURE)}
        self.assertEqual(used - PURE_LIBRARY, {"backcheck"})
        named = [(m, node.id) for m, node in nodes(ast.Name, PURE) if node.id in REACHING_OUT]
        self.assertEqual(named, [])
