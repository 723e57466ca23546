"""Our entries and our rule, as text going in and out of other people's files."""

import json
import random
import unittest
from itertools import product

from backcheck import hosts
from backcheck.core import json_edit, jsontext
from backcheck.hosts.setups import commands, editing
from backcheck.install import instructions
from tests import ROOT

CLAUDE, GEMINI = hosts.setup("claude"), hosts.setup("gemini")
OURS = CLAUDE.groups(commands.shared, CLAUDE.required_events())
THEIRS = {"type": "command", "command": "python3 ~/backcheck-notes/hooks/stop.py"}


def with_hooks(text, groups, setup=CLAUDE):
    return editing.with_hooks(text, groups, setup.dialect)


def without_hooks(text, original="", setup=CLAUDE):
    return editing.without_hooks(text, original, setup.dialect)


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

    def test_every_form_of_command_that_we_write_is_wholly_ours(self):
        folders = ("/h/backcheck/hooks", "/a b/it's; $x/hooks", "C:\\Zoë O'B\\backcheck\\hooks")
        for host, folder, windows in product(hosts.HOOKED, folders, (False, True)):
            for command in (
                commands.personal(f"{folder}/py (x86)", folder, "stop.py", host, windows=windows),
                commands.shared("stop.py", host),
            ):
                self.assertFalse(editing.is_joined(command), command)

    def test_a_command_joined_to_ours_is_neither_removed_nor_doubled(self):
        ours = commands.personal("python3", "/h/backcheck/hooks", "stop.py", windows=False)
        for form in (
            "./notify.sh; {}",
            "{} && say done",
            "tee log | {}",
            "python3 .claude/hooks/stop.py\n{}",
            "MODE=strict {}",
            "./wrapper --then {}",
            "{} > log",
        ):
            with self.subTest(form):
                groups = [{"hooks": [{"type": "command", "command": form.format(ours)}]}]
                text = json.dumps({"hooks": {"Stop": groups}})
                added = with_hooks(text, OURS)
                self.assertEqual(json.loads(added)["hooks"]["Stop"], groups)
                self.assertEqual(without_hooks(added), text)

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
                editing.decode(content, CLAUDE.dialect)

    def test_the_plugin_registers_the_same_scripts_matchers_and_timeouts(self):
        plugin = json.loads((ROOT / "hooks.json").read_bytes())["hooks"]
        self.assertEqual(set(plugin), set(CLAUDE.required_events()))
        for name, (group,) in plugin.items():
            event, (hook,) = CLAUDE.hooks[name], group["hooks"]
            self.assertIn(f"/hooks/{event.script}", hook["command"])
            self.assertEqual(
                (hook["timeout"], group.get("matcher", "")), (event.seconds, event.matcher)
            )


class CommentsTest(unittest.TestCase):
    def test_comments_anywhere_survive_a_round_trip(self):
        chance = random.Random(7)
        gaps = ["", "", " ", "\n", ' // a "}, http://b\r\n', "/* [, */", "/*\n//*/ "]
        for fields in (busy(), {"url": "http://x/*y*/"}):
            tokens = list(json.JSONEncoder().iterencode(fields))
            for _ in range(60):
                text = "".join(token + chance.choice(gaps) for token in tokens)
                added = with_hooks(text, OURS, GEMINI)
                expected = merged(json.loads(json.dumps(fields)))
                self.assertEqual(json.loads(json_edit.without_comments(added)), expected)
                self.assertEqual(without_hooks(added, text, GEMINI), text)

    def test_a_comment_stays_on_its_own_line(self):
        for text, start in (
            ('{\n  "a": 1 // why\n}', '{\n  "a": 1, // why\n  "hooks": {'),
            ("{ // nothing yet\n}", '{ // nothing yet\n  "hooks": {'),
            ("// nothing yet", '// nothing yet\n{\n  "hooks": {'),
        ):
            with self.subTest(text):
                self.assertEqual(with_hooks(text, OURS, GEMINI)[: len(start)], start)

    def test_a_comment_among_our_entries_is_kept(self):
        for text in ("{}", '{"a": 1}', '{"hooks": {"Stop": []}, "a": 1}'):
            added = with_hooks(text, OURS, GEMINI).replace('"type"', '// mine\n"type"')
            left = without_hooks(added, text, GEMINI)
            self.assertEqual(left.count("// mine"), len(OURS))
            self.assertEqual(json.loads(json_edit.without_comments(left)), json.loads(text))

    def test_an_unclosed_comment_is_refused(self):
        with self.assertRaisesRegex(ValueError, "line 2"):
            with_hooks("{\n/* mine\n}", OURS, GEMINI)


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

    def test_lines_added_between_the_markers_are_kept(self):
        heading, *_, last = instructions.RULE.splitlines()
        for newline in ("\n", "\r\n"):
            installed = instructions.with_rule(f"Above{newline}") + f"{newline}Below{newline}"
            for anchor in (instructions.BEGIN, heading, last):
                with self.subTest(newline=newline, anchor=anchor):
                    mine = f"{newline}- Mine{newline}{newline}  and more"
                    text = installed.replace(anchor, anchor + mine)
                    self.assertEqual(instructions.with_rule(text), text)
                    left = instructions.without_rule(text)
                    self.assertRegex(left, rf"\AAbove{newline}{mine}({newline})+Below{newline}\Z")

    def test_a_rule_that_lacks_a_line_is_renewed_where_it_stands(self):
        text = f"Above\n\n{instructions.BEGIN}\n## Evidence\nMine\n{instructions.END}\n\nBelow\n"
        renewed = text.replace("## Evidence\n", instructions.RULE)
        self.assertEqual(instructions.with_rule(text), renewed)
        self.assertEqual(
            instructions.without_rule(renewed.replace("Mine\n", "")), "Above\n\nBelow\n"
        )

    def test_a_rule_that_a_formatter_has_been_over_is_still_ours(self):
        for old, new in (
            ("\n  ", " "),
            ("\n- ", "\n* "),
            ("\n- ", "\n\n+   "),
            (", ", ",\n    "),
            ("## Evidence", "\nEvidence\n--------"),
            ("run.\n", "run.\n\n"),
        ):
            with self.subTest(new):
                text = instructions.with_rule("Mine\n").replace(old, new)
                self.assertEqual(instructions.with_rule(text), text)
                self.assertEqual(instructions.without_rule(text), "Mine\n")

    def test_a_lone_marker_is_refused(self):
        for text in (
            f"a\n{instructions.BEGIN}\nMine\n",
            f"a\n{instructions.END}\n",
            f"a\n{instructions.END}\n{instructions.BEGIN}",
        ):
            with self.subTest(text), self.assertRaisesRegex(ValueError, "line 2.*as a pair"):
                instructions.without_rule(text)
