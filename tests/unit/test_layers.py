"""Imports point one way, with no circles, and the pure layers touch nothing outside themselves."""

import ast
import graphlib
import re
import unittest
from functools import cache

from tests import ROOT

PACKAGE = ROOT / "lib" / "backcheck"
PURE = "core calls prose evidence checks engine policy".split()
IMPURE = "store repository hosts hook audit report install commands cli __main__".split()
LAYERS = ["__init__", *PURE, *IMPURE]
PURE_LIBRARY = set(
    """__future__ binascii bisect codecs collections datetime enum fnmatch functools
    itertools json math operator posixpath re typing unicodedata warnings""".split()
)
REACHING_OUT = {"open", "print", "input", "exec", "eval"}
AGENTS = {path.parent.name for path in PACKAGE.glob("hosts/*/archive.py")}
# Tool names, input keys and paths that only one agent's adapter may know.
AGENTS_WORDS = re.compile(
    r"""\b(Bash|MultiEdit|TodoWrite|WebFetch|TaskOutput|ExitPlanMode|apply_patch|exec_command
    |run_shell_command|run_in_background|file_path|old_string|tool_input|tool-results)\b
    |mcp__|(?i:\.(claude|codex|copilot|gemini)\b|(claude|agents|gemini)\.md)""",
    re.VERBOSE,
)


def _name(path):
    return ".".join(path.relative_to(PACKAGE).with_suffix("").parts)


TREES = {_name(path): ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")}


@cache
def _walked(module):
    return list(ast.walk(TREES[module]))


def nodes(kind, within=LAYERS):
    """(module, node) for each node of this kind in these layers."""
    chosen = (module for module in TREES if module.split(".")[0] in within)
    return [(module, n) for module in chosen for n in _walked(module) if isinstance(n, kind)]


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

    def test_only_the_table_of_hosts_leads_into_an_agents_package(self):
        self.assertIn("claude", AGENTS)
        for module, imported in own_imports():
            layer, package, *_ = *imported.split("."), ""
            if layer == "hosts" and package in AGENTS:
                self.assertTrue(module.startswith(f"hosts.{package}."), (module, imported))

    def test_pure_layers_know_no_agents_tools_keys_or_paths(self):
        remarks = {node.value for _, node in nodes(ast.Expr, PURE)}
        texts = ((m, str(n.value)) for m, n in nodes(ast.Constant, PURE) if n not in remarks)
        self.assertEqual([pair for pair in texts if AGENTS_WORDS.search(pair[1])], [])

    def test_the_fact_gate_reads_only_the_ledger_and_what_prose_found(self):
        raw = {"timeline", "output", "lowered", "text", "message", "sentence"}
        used = [(m, n.attr) for m, n in nodes(ast.Attribute) if m.startswith("checks.fact_gate.")]
        self.assertEqual([pair for pair in used if pair[1] in raw], [])

    def test_only_prose_and_count_drift_touch_tokens(self):
        touching = {module for module, node in nodes(ast.Attribute) if node.attr == "tokens"}
        allowed = ("prose.", "checks.count_drift.")
        self.assertTrue(touching)
        self.assertEqual([module for module in touching if not module.startswith(allowed)], [])
