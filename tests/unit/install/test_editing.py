"""Our entries and our rule, as text going in and out of other people's files."""

import json
import random
import unittest

from backcheck.core import jsontext
from backcheck.hosts.claude import hook_commands, settings_file
from backcheck.hosts.claude.settings_file import with_hooks, without_hooks
from backcheck.install import instructions
from tests import ROOT

OURS = hook_commands.groups(hook_commands.shared, hook_commands.REQUIRED)
THEIRS = {"type": "command", "command": "python3 ~/backcheck-notes/hooks/stop.py"}


def busy():
    hooks = {"Stop": [{"hooks": [THEIRS]}], "SessionEnd": []}
    return {"model": "opus", "hooks": hooks, "env": {"NAME": 'Zoë 日本 "},[{\\'}}


def merged(fields):
    for event, group in OURS.items():
        fields.setdefault("hooks", {}).setdefault(event, []).append(group)
    return fields


class SettingsTest(unittest.TestCase):
    def test_entries_take_on_the_style_of_the_file(self):
        for indent in (None, 0, 2, 4, "\t"):
            for newline in ("\n", "\r\n") if indent is not None else ("",):
                for fields in (busy(), {"model": "opus"}, {"hooks": {"Stop": []}, "a": 1}):
                    with self.subTest(indent=indent, newline=newline, fields=fields):
                        before = json.dumps(fields, indent=indent, ensure_ascii=False)
                        after = json.dumps(merged(fields), indent=indent, ensure_ascii=False)
                        before, after = (text.replace("\n", newline) for text in (before, after))
                        self.assertEqual(with_hooks(before, OURS), after)
                        self.assertEqual(with_hooks(after, OURS), after)
                        self.assertEqual(without_hooks(after, before), before)

    def test_any_spacing_survives_a_round_trip(self):
        chance = random.Random(5)
        tokens = list(json.JSONEncoder().iterencode({**busy(), "n": [1.5, {"hooks": None}]}))
        for _ in range(200):
            text = "".join(t + chance.choice(["", "", " ", "\n", "\r\n\t"]) for t in tokens)
            added = with_hooks(text, OURS)
            self.assertEqual(json.loads(added), merged(json.loads(text)))
            self.assertEqual(without_hooks(added), text)

    def test_spellings_that_a_rewrite_would_lose_are_kept(self):
        text = '{"a": 1.50, "b": "\\u00e9\\/", "hooks": 1, "hooks": {"Stop": [7, {}]}, "c": 1e3}'
        added = with_hooks(text, OURS)
        self.assertEqual(json.loads(added), merged(json.loads(text)))
        self.assertEqual(without_hooks(added), text)

    def test_our_old_entries_are_replaced_and_their_neighbours_kept(self):
        old = {"type": "command", "command": "py C:\\u\\.claude\\backcheck\\hooks\\stop.py"}
        hooks = {"Stop": [{"hooks": [old, THEIRS]}, OURS["Stop"], OURS["Stop"]]}
        text = json.dumps({"hooks": {**hooks, "Retired": [{"hooks": [old]}]}})
        expected = merged({"hooks": {"Stop": [{"hooks": [THEIRS]}]}})
        self.assertEqual(json.loads(with_hooks(text, OURS)), expected)

    def test_hooks_of_the_wrong_shape_are_refused(self):
        for text, said in (
            ('{\n  "hooks": []\n}', 'line 2, column 12: "hooks" must be an object'),
            ('{"hooks": {"Stop": {}}}', 'line 1, column 20: "Stop" must be a list'),
        ):
            with self.subTest(text), self.assertRaisesRegex(jsontext.MalformedError, said):
                with_hooks(text, OURS)

    def test_an_encoding_that_claude_code_ignores_is_refused(self):
        for content in ("{}".encode("utf-16-le"), b"\xfe\xff\0{\0}", "{}".encode("utf-32")):
            with self.subTest(content), self.assertRaisesRegex(ValueError, "save it as UTF-8"):
                settings_file.decode(content)

    def test_the_plugin_registers_the_same_scripts_matchers_and_timeouts(self):
        plugin = json.loads((ROOT / "hooks.json").read_bytes())["hooks"]
        self.assertEqual(set(plugin), set(hook_commands.REQUIRED))
        for name, (group,) in plugin.items():
            event, (hook,) = hook_commands.EVENTS[name], group["hooks"]
            self.assertIn(f"/hooks/{event.script}", hook["command"])
            self.assertEqual((hook["timeout"], group.get("matcher", "")), event[1:])


class RuleTest(unittest.TestCase):
    def test_the_rule_goes_in_once_and_comes_out_clean(self):
        for text in (
            "",
            "\ufeff",
            "# Mine\n",
            "a\r\nb\r\n",
            "a\n\n\n",
            f"See `{instructions.BEGIN}`.\n",
        ):
            with self.subTest(text):
                added = instructions.with_rule(text)
                self.assertIn("check instead of guessing", added)
                self.assertEqual(added.count("\r\n"), added.count("\n") if "\r" in text else 0)
                self.assertEqual(instructions.with_rule(added), added)
                self.assertEqual(instructions.without_rule(added), text)

    def test_an_old_rule_is_replaced_where_it_stands(self):
        text = f"Above\n\n{instructions.BEGIN}\nOld words\n{instructions.END}\n\nBelow\n"
        self.assertEqual(
            instructions.with_rule(text), text.replace("Old words\n", instructions.RULE)
        )
        self.assertEqual(instructions.without_rule(text), "Above\n\nBelow\n")

    def test_a_lone_marker_is_refused(self):
        for text in (
            f"a\n{instructions.BEGIN}\nMine\n",
            f"a\n{instructions.END}\n",
            f"a\n{instructions.END}\n{instructions.BEGIN}",
        ):
            with self.subTest(text), self.assertRaisesRegex(ValueError, "line 2.*as a pair"):
                instructions.without_rule(text)
