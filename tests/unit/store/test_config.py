import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from backcheck.core import jsontext
from backcheck.core.settings import Settings
from backcheck.store import config
from tests import ROOT


def values(settings):
    return {key: getattr(settings, key) for key in vars(Settings())}


DEFAULTS = values(Settings())


class ConfigTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.project = Path(folder.name, "project")
        self.user_file = Path(folder.name, "config", "backcheck", "config.json")
        self.project_file = self.project / ".claude" / "backcheck.json"
        for path in (self.user_file, self.project_file):
            path.parent.mkdir(parents=True)
        patch = mock.patch.dict(os.environ, CLAUDE_CONFIG_DIR=str(self.user_file.parent.parent))
        patch.start()
        self.addCleanup(patch.stop)

    def load(self, user=None, project=None):
        """What differs from the defaults, and the problems."""
        for path, content in ((self.user_file, user), (self.project_file, project)):
            if isinstance(content, dict):
                content = json.dumps(content).encode()
            if content is not None:
                path.write_bytes(content)
        problems = []
        loaded = values(config.load(str(self.project), problems.append))
        changed = {key: value for key, value in loaded.items() if value != DEFAULTS[key]}
        return changed, [f"{problem.key} {problem.text}".strip() for problem in problems]

    def test_no_file_and_a_blank_file_give_the_defaults(self):
        for content in (None, b"", b" \r\n", b"\xef\xbb\xbf", b"\xff\xfe", b"{}"):
            with self.subTest(content):
                self.assertEqual(self.load(content), ({}, []))

    def test_every_key_can_be_set(self):
        chosen = {
            "checks": {"fact-gate": "note", "hedge": "block", "count-drift": "off", "stuck": "off"},
            "doubts": "enforce",
            "receipt": "problems",
            "require": ("tests", "lint"),
            "rules_off": ("fact-gate/stale",),
            "test_commands": ("./check",),
            "build_commands": ("./pack",),
            "lint_commands": ("./tidy",),
            "type_commands": ("./tidy",),
            "working_tree": False,
            "ignored_paths": ("notes/*",),
            "hedge_phrases": ("my hunch is",),
            "hedge_strict": True,
            "signal_lifetime_seconds": 60,
            "stuck_threshold": 5,
            "veto": True,
            "veto_program": "/opt/claude",
        }
        self.assertEqual(set(chosen), set(DEFAULTS))
        self.assertEqual(self.load(chosen), (chosen, []))

    def test_the_project_overrides_values_and_adds_to_lists(self):
        changed, _ = self.load(
            {"checks": {"hedge": "off"}, "stuck_threshold": 4, "test_commands": ["a", "b"]},
            {"checks": {"stuck": "Note "}, "stuck_threshold": 6, "test_commands": ["b", "c"]},
        )
        checks = {**DEFAULTS["checks"], "hedge": "off", "stuck": "note"}
        self.assertEqual(
            changed, {"checks": checks, "stuck_threshold": 6, "test_commands": ("a", "b", "c")}
        )

    def test_a_project_names_no_program_and_cannot_turn_the_veto_on(self):
        changed, problems = self.load(project={"veto": True, "veto_program": "./mine"})
        self.assertEqual((changed, len(problems)), ({}, 2))
        self.assertEqual(self.load(project={"veto": 1})[0], {})

        changed, problems = self.load(project={"doubts": " Veto"})
        self.assertEqual(changed, {})
        self.assertEqual(problems, ['doubts can be "veto" only in your own config.json'])

    def test_entries_past_the_limits_are_named_and_left_out(self):
        changed, problems = self.load(project={"ignored_paths": ["[" * 50_000, "notes"]})
        self.assertEqual(changed, {"ignored_paths": ("notes",)})
        self.assertRegex(problems[0], r'at most 500 characters long, not "\[{59}$')
        changed, problems = self.load(project={"test_commands": [f"t{n}" for n in range(2001)]})
        self.assertEqual(changed["test_commands"][-1], "t1999")
        self.assertIn('more than 2,000 items; those from "t2000" on', problems[0])
        changed, problems = self.load(project={"ignored_paths": [f"{n:x>500}" for n in range(300)]})
        self.assertEqual(len(changed["ignored_paths"]), 200)
        self.assertIn("holds too much text", problems[0])

    def test_the_users_own_lists_have_no_limit(self):
        paths = (*(f"gen/g{n}" for n in range(2500)), "long/" * 200)
        self.assertEqual(self.load({"ignored_paths": paths}), ({"ignored_paths": paths}, []))

    def test_a_project_can_turn_the_veto_off(self):
        self.assertEqual(self.load({"doubts": "veto"}, {"veto": False}), ({}, []))
        self.assertEqual(self.load({"veto": True}, {"veto": False}), ({}, []))

    def test_a_bad_key_or_value_is_named_and_costs_only_itself(self):
        for bad, said in (
            ({"hedge-strict": True}, "hedge-strict is not a setting"),
            ({"checks": ["hedge"]}, "checks must be an object"),
            ({"checks": {"fact_gate": "off"}}, "checks.fact_gate is not a check"),
            ({"checks": {"stuck": "block"}}, 'one of nudge, note, off, not "block"'),
            ({"checks": {"stuck": []}}, "one of nudge, note, off, not a list"),
            ({"doubts": "warn"}, 'one of tell, veto, enforce, off, not "warn"'),
            ({"receipt": False}, "one of always, problems, off, not false"),
            ({"require": "tests"}, "require must be a list of strings"),
            ({"require": ["ci"]}, 'one of tests, build, lint, types, not "ci"'),
            ({"veto": "false"}, 'veto must be true or false, not "false"'),
            ({"veto_program": " "}, "veto_program must be some text"),
            ({"stuck_threshold": 1}, "a whole number from 2 to 100, not 1"),
            ({"stuck_threshold": 3.5}, "not 3.5"),
            ({"signal_lifetime_seconds": True}, "not true"),
            ({"signal_lifetime_seconds": None}, "not null"),
            ({"test_commands": "make check"}, "test_commands must be a list of strings"),
            ({"hedge_phrases": [""]}, "hedge_phrases has an item that must be some text"),
        ):
            with self.subTest(bad):
                changed, problems = self.load({**bad, "hedge_strict": True})
                self.assertEqual((changed, len(problems)), ({"hedge_strict": True}, 1))
                self.assertIn(said, problems[0])

    def test_a_bad_project_value_leaves_the_users(self):
        changed, _ = self.load({"stuck_threshold": 4.0}, {"stuck_threshold": "many"})
        self.assertEqual(repr(changed), "{'stuck_threshold': 4}")

    def test_files_load_as_editors_and_windows_save_them(self):
        text = '{\r\n\t"hedge_phrases": ["peut-être"]\r\n}\r\n'
        for encoding in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"):
            for mark in ("", "\ufeff"):
                with self.subTest(encoding=encoding, mark=mark):
                    loaded = self.load((mark + text).encode(encoding))
                    self.assertEqual(loaded, ({"hedge_phrases": ("peut-être",)}, []))

    def test_a_malformed_file_is_left_out_whole(self):
        changed, problems = self.load(b'{"veto": true,}', {"stuck_threshold": 4})
        self.assertEqual(changed, {"stuck_threshold": 4})
        self.assertEqual(
            problems, ["line 1, column 14: a trailing comma, which JSON does not allow"]
        )

    def test_what_is_not_a_file_is_left_out(self):
        self.user_file.mkdir()
        changed, problems = self.load()
        self.assertEqual((changed, len(problems)), ({}, 1))
        self.assertEqual(values(config.load("no\0where")), DEFAULTS)

    def test_loading_imports_almost_nothing(self):
        program = (
            "import sys, json; sys.path.insert(0, sys.argv[1]); from backcheck.store import config;"
            "before = set(sys.modules); config.load(); print(*sorted(set(sys.modules) - before))"
        )
        command = [sys.executable, "-I", "-S", "-c", program, str(ROOT / "lib")]
        self.assertEqual(subprocess.check_output(command, text=True).split(), [])


class CauseTest(unittest.TestCase):
    def test_an_error_names_the_place_and_the_cause(self):
        for content, said in (
            (b'{\n  // why\n  "a": 1\n}', "line 2, column 3: a comment"),
            (b'{"a": 1 /* why */}', "line 1, column 9: a comment"),
            (b'\xef\xbb\xbf{"a": [1,\r\n]}', "line 1, column 9: a trailing comma"),
            (b'{\r\n"a": 1,\r\n}', "line 2, column 7: a trailing comma"),
            (b"{'a': 1}", "line 1, column 2: a single or curly quote"),
            ('{"a": “b”}'.encode(), "line 1, column 7: a single or curly quote"),
            (b'{"a": "C:\\Users"}', "a lone backslash"),
            (b'{"a": "b\n}', "line 1, column 9: a line break or tab inside a string"),
            (b'{"a": 1\n"b": 2}', "line 2, column 1: a comma or a closing bracket is missing"),
            (b'{"a": {"b": 1}', "the file ends too soon"),
            (b'{"a": True}', "true and false are lower case"),
            (b'{"a": NaN}', "line 1, column 7: NaN is not JSON"),
            (b"```json\n{}\n```", "line 1, column 1: a Markdown code fence"),
            (b"{a: 1}", "a key must be in double quotes"),
            (b"{} {}", "line 1, column 4: more text"),
            ('{\u00a0"a": 1}'.encode(), "an invisible character, U+00A0"),
            ('{"a": "é"}'.encode("cp1252"), "line 1, column 8: text that is not UTF-8"),
            (b"\n[]", "line 2, column 1: the file must hold one object"),
            (b"[" * 200_000, "line 1"),
        ):
            with self.subTest(content[:40]):
                with self.assertRaises(jsontext.MalformedError) as caught:
                    jsontext.load(content)
                self.assertIn(said, str(caught.exception))
