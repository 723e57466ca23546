import json
import re
import sys
import time

from backcheck.core import limits
from tests import ROOT
from tests.support.home import HomeTest, copy_source


class DoctorTest(HomeTest):
    def doctor(self, *words, broken=False, **more):
        return self.backcheck("doctor", *words, status=int(broken), **more)

    def survey(self, *, broken=False):
        """All of doctor but the known cases."""
        return self.quickly("doctor", status=int(broken))

    def change(self, path, **fields):
        self.write(path, {**(json.loads(path.read_bytes()) if path.exists() else {}), **fields})

    def add_plugin(self, *, enabled=True):
        root = self.config / "plugins" / "cache" / "backcheck"
        if not root.exists():
            copy_source(root)
        copies = {"backcheck@market": [{"scope": "user", "installPath": str(root)}]}
        self.write(self.config / "plugins" / "installed_plugins.json", {"plugins": copies})
        self.change(self.settings, enabledPlugins={"backcheck@market": enabled})
        return root

    def test_every_command_is_tried_and_nothing_is_left_behind(self):
        self.quickly("install")
        self.write(self.own / "config.json", {"checks": {"hedge": "off"}, "stuck_threshold": 9})
        before = self.state()
        said = self.doctor()
        for event in self.commands():
            self.assertRegex(said, rf"ok +{event} ")
        self.assertIn(str(self.bin / "python3"), said)
        self.assertRegex(said, r"stuck_threshold +9")
        self.assertNotIn("warn", said)
        self.assertEqual(self.state(), before)

    def test_a_locale_that_cannot_print_the_settings(self):
        self.env.update(LC_ALL="C", PYTHONCOERCECLOCALE="0", PYTHONUTF8="0")
        self.write(self.own / "config.json", {"hedge_phrases": ["たぶん"]})
        self.call("python3", ROOT / "lib" / "backcheck", "install")
        self.assertIn("\\u305f", self.call("python3", ROOT / "lib" / "backcheck", "doctor"))

    def test_nothing_installed(self):
        self.assertIn("not registered", self.survey(broken=True))

    def test_a_missing_script_is_found_and_the_fix_works(self):
        self.quickly("install")
        (self.own / "hooks" / "user_prompt_submit.py").unlink()
        said = self.doctor(broken=True)
        self.assertRegex(said, r"FAIL +UserPromptSubmit .*No such file.*\n.*`backcheck install`")
        self.call("backcheck", "install")
        self.doctor()

    def test_a_fault_inside_a_hook_is_named(self):
        self.quickly("install")
        next(self.own.glob("releases/*/lib/backcheck/hook/stop.py")).unlink()
        self.assertRegex(self.doctor(broken=True), r"FAIL +Stop .*ModuleNotFoundError")
        self.assertFalse((self.own / "faults.log").exists())
        self.quickly("install")
        self.doctor()

    def test_a_missing_event(self):
        self.quickly("install")
        self.change(
            self.settings, hooks={"Stop": [{"hooks": [{"command": self.commands()["Stop"]}]}]}
        )
        self.assertIn("not registered for SubagentStop, UserPrompt", self.survey(broken=True))

    def test_switches_that_turn_every_hook_off(self):
        self.quickly("install")
        local = self.project / ".claude" / "settings.local.json"
        for path, fields in (
            (local, {"disableAllHooks": True}),
            (local, {"env": {"BACKCHECK": "off"}}),
            (self.root / "managed.json", {"allowManagedHooksOnly": True}),
        ):
            with self.subTest(fields):
                self.write(path, fields)
                self.assertRegex(self.survey(broken=True), rf"FAIL.*{path.name}\n +Fix: ")
                path.unlink()
        self.change(self.settings, disableAllHooks=True)
        self.write(local, {"disableAllHooks": False})
        self.survey()

    def test_managed_settings_are_read_as_claude_code_reads_them(self):
        managed, drop_ins = self.root / "managed.json", self.root / "managed-settings.d"
        self.quickly("install")
        self.write(drop_ins / "10-hooks.json", {"allowManagedHooksOnly": True})
        self.assertRegex(self.survey(broken=True), "allowManagedHooksOnly.*10-hooks.json")
        self.write(drop_ins / "20-ours.json", {"allowManagedHooksOnly": False})
        for locked, broken in ((["skills"], False), (["hooks"], True), (True, True)):
            self.write(managed, {"strictPluginOnlyCustomization": locked})
            self.assertEqual("use backcheck as a plugin" in self.survey(broken=broken), broken)
        self.add_plugin()
        self.assertNotIn("twice", self.survey())  # as the user's own entries are barred
        self.quickly("uninstall")
        (drop_ins / "20-ours.json").unlink()
        self.survey(broken=True)
        self.write(managed, {"enabledPlugins": {"backcheck@market": True}})
        self.survey()
        self.settings.unlink()
        self.write(managed, self.quickly("install", "--print"))
        self.assertRegex(self.doctor(), r"in .*managed.json:\n +ok +Stop")

    def test_the_user_cannot_switch_off_an_organisations_hooks(self):
        managed, hooks = self.root / "managed.json", self.quickly("install", "--print")
        self.write(managed, hooks)
        self.write(self.settings, {"disableAllHooks": True})
        self.survey()
        self.change(managed, disableAllHooks=True)
        self.assertRegex(self.survey(broken=True), "disableAllHooks is true in .*managed.json")

    def test_a_projects_text_reaches_the_screen_only_as_short_printable_lines(self):
        nasty = "\x1b]0;title\x07\x9b2J\u202e\n  ok    forged"
        self.project = self.root / nasty
        lists = {"rules_off": [nasty], "test_commands": [nasty], "hedge_phrases": ["ab " * 30] * 3}
        mistakes = {nasty: 1, "x" * 50_000: 1, "checks": {nasty: 1, "hedge": nasty}}
        self.write(self.project / ".claude" / "backcheck.json", {**lists, **mistakes})
        groups = [{"matcher": nasty, "hooks": [{"command": f"{nasty} # backcheck"}]}]
        hooks = dict.fromkeys(("PreToolUse", "Stop", nasty), groups)
        self.write(self.project / ".claude" / "settings.local.json", {"hooks": hooks})
        lines = self.doctor(broken=True).split("\n")
        self.assertGreater(sum("forged" in line for line in lines), 5)
        for line in lines:
            self.assertTrue(line.isprintable() and len(line) < 700, line[:200])
            self.assertNotRegex(line, "^ +ok +forged")

    def test_entries_past_their_limits_are_named(self):
        many = [f"check-{number}" for number in range(limits.SETTING_ITEMS + 1)]
        config = {"ignored_paths": ["[" * 50_000], "test_commands": many}
        self.write(self.project / ".claude" / "backcheck.json", config)
        said = self.survey(broken=True)
        self.assertRegex(
            said, r"warn .*`ignored_paths` has an item .* characters long, not .\[\[\["
        )
        self.assertRegex(said, rf"warn .*`test_commands` has more than .*{many[-1]}")

    def test_the_vetos_program_is_found_as_the_veto_finds_it(self):
        self.quickly("install")
        for folder in (self.home, self.project):
            (folder / "judge").symlink_to(self.bin / "claude")
        for program, broken in (("~/judge", False), ("./judge", True)):
            self.write(self.own / "config.json", {"doubts": "veto", "veto_program": program})
            self.assertEqual("cannot be found" in self.survey(broken=broken), broken)

    def test_malformed_settings(self):
        self.write(self.settings, "{\n// mine\n}")
        self.assertIn("line 2, column 1: a comment", self.survey(broken=True))

    def test_a_plugin_is_checked_by_its_own_commands(self):
        root = self.add_plugin()
        self.assertRegex(self.doctor(source=root), r"backcheck@market:\n.*/bin/python3\n +ok +Stop")
        self.program("python3", "exit 49")
        self.program("python", "exit 49")
        said = self.call(sys.executable, root / "lib/backcheck", "doctor", status=1)
        self.assertRegex(said, r"FAIL +Stop ")

    def test_a_plugin_loaded_from_a_folder(self):
        self.assertRegex(self.doctor("--plugin-dir", ROOT), r"ok +Stop")
        self.doctor("--plugin-dir", self.temp, broken=True)
        self.assertIn("only for", self.doctor("--plugin-dir", ROOT, "--host=codex", broken=True))
        (self.config / "plugins" / "data" / "backcheck-inline").mkdir(parents=True)
        self.assertRegex(self.doctor(), r"ok +Stop")

    def test_double_registration(self):
        self.quickly("install")
        self.add_plugin(enabled=False)
        self.survey()
        self.add_plugin()
        said = self.survey(broken=True)
        self.assertRegex(said, r"registered twice.*\n.*claude plugin uninstall backcheck@market")
        self.quickly("uninstall", "--scope", "user")
        self.survey()

    def test_several_scopes_are_not_a_double_registration(self):
        for scope in ("user", "project", "local"):
            self.quickly("install", "--scope", scope)
        self.assertEqual(self.doctor().count("sends back a false claim"), 3)

    def test_scopes_with_different_pythons_run_twice(self):
        self.quickly("install")
        (self.bin / "python").symlink_to(self.bin / "python3")
        self.call("python", ROOT / "lib" / "backcheck", "install", "--scope", "local")
        self.assertRegex(self.survey(broken=True), r"twice.*\n.*`backcheck install --scope local`")
        self.quickly("install", "--scope", "local")
        self.survey()

    def test_a_projects_own_commands_are_not_run(self):
        self.quickly("install")
        hooks = {"Stop": [{"hooks": [{"command": 'touch "$HOME/ran" # backcheck'}]}]}
        self.write(self.project / ".claude" / "settings.json", {"hooks": hooks})
        self.assertIn("backcheck would not write this command", self.doctor(broken=True))
        self.assertFalse((self.home / "ran").exists())

    def test_what_is_wrong_in_a_config_file_is_named(self):
        self.quickly("install")
        mistakes = {"stuck_treshold": 4, "veto": "yes", "rules_off": ["stale", "fact-gate/no-run"]}
        self.write(self.own / "config.json", mistakes)
        self.write(self.project / ".claude" / "backcheck.json", {"veto_program": "./x"})
        said = self.survey()
        self.assertEqual(said.count("  warn  "), 4)
        for words in ('mean "stuck_threshold"', 'mean "fact-gate/stale"', "`veto` must be true"):
            self.assertIn(words, said)
        self.assertIn("backcheck.json: `veto_program` can be set only in your own", said)
        self.write(self.own / "config.json", '{"veto": true,}')
        self.assertIn("line 1, column 14: a trailing comma", self.survey(broken=True))
        self.write(self.own / "config.json", {"veto": True, "veto_program": "absent"})
        self.assertIn("`absent` cannot be found", self.survey(broken=True))

    def test_a_name_that_is_no_rule_gets_no_unrelated_suggestion(self):
        self.quickly("install")
        for name in ("hedge/unqueried", "fact-gate/untried", "fact-gate/stub", "count-drift/x"):
            self.write(self.own / "config.json", {"rules_off": [name]})
            self.assertRegex(self.survey(), f"warn .*{name}` is not a rule\n +Fix: remove it")
        self.write(self.own / "config.json", {"rules_off": ["fact-gate/stal"]})
        self.assertIn('did you mean "fact-gate/stale"', self.survey())

    def test_a_look_that_was_given_up_is_explained(self):
        self.quickly("install")
        for label, cause in (
            ("look-no-git", "git was missing"),
            ("look-too-slow", "looking at the repository took too long"),
            ("look-damaged-store", "the store of results could not be read"),
        ):
            entry = {"kind": "cannot-tell", "what": label, "time": int(time.time())}
            self.write(self.own / "faults.log", json.dumps(entry))
            self.assertIn(f"fell back on the transcript, because {cause}", self.survey())

    def test_with_no_host_it_checks_those_that_we_are_installed_for(self):
        self.quickly("install", "--host", "gemini")
        self.assertEqual(re.findall("Hooks in (.*)", self.survey()), ["Gemini"])
        self.quickly("install", "--host", "codex")  # and not trusted yet
        said = self.survey(broken=True)
        self.assertEqual(re.findall("Hooks in (.*)", said), ["Codex", "Gemini"])
        self.quickly("doctor", "--host", "gemini")

    def test_recent_log_entries_are_summed_up(self):
        self.quickly("install")
        now = int(time.time())
        fault = {"kind": "fault", "where": "hedge", "what": "KeyError", "at": "rules.py:7"}
        entries = [
            {**fault, "time": now - 30 * 86400, "what": "LongAgoError"},
            {"kind": "cannot-tell", "what": "transcript-behind", "time": now},
        ]
        self.write(self.own / "faults.log", "\n".join(map(json.dumps, entries)))
        said = self.survey()
        self.assertRegex(said, r"no faults.*\n.*kept quiet \(transcript-behind\): once")
        self.assertNotIn("LongAgo", said)
        self.write(self.own / "faults.log.old", (json.dumps({**fault, "time": now}) + "\n") * 2)
        self.assertRegex(self.survey(), r"warn +KeyError in hedge at rules.py:7: 2 times.*\n +Fix")
