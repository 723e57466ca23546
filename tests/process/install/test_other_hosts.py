"""`install`, `doctor` and `uninstall` with `--host`."""

import json
import os
import re
import shutil
import sys
import unittest
from pathlib import Path
from unittest import mock

from backcheck import hosts
from backcheck.hosts.codex import setup as codex
from backcheck.hosts.setups import entries
from backcheck.install import instructions
from tests import ROOT
from tests.support.home import HomeTest

# The user's settings and instructions, then the project's.
FILES = {
    "codex": (".codex/hooks.json", ".codex/AGENTS.md", ".codex/hooks.json", "AGENTS.md"),
    "copilot": (
        ".copilot/hooks/backcheck.json",
        ".copilot/copilot-instructions.md",
        ".github/hooks/backcheck.json",
        ".github/copilot-instructions.md",
    ),
    "gemini": (".gemini/settings.json", ".gemini/GEMINI.md", ".gemini/settings.json", "GEMINI.md"),
}
THEIRS = {
    "codex": '{\r\n\t"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say"}]}]}\r\n}',
    "copilot": '{"version": 1, "hooks": {"Stop": [{"type": "command", "bash": "say"}]}}',
    "gemini": '// Mine\n{\n    "ui": {"theme": "a//b"} // dark\n    /* "model": {} */\n}\n',
}
needs_toml = unittest.skipUnless(sys.version_info >= (3, 11), "this Python reads no TOML")


class HostTest(HomeTest):
    def setUp(self):
        super().setUp()
        (self.bin / "claude").unlink()

    def install(self, host, *words, **more):
        return self.quickly("install", "--host", host, *words, **more)

    def doctor(self, host, **more):
        return self.quickly("doctor", "--host", host, **more)

    def answer(self, host, command):
        """What the agent is told when it makes a false claim."""
        setup = hosts.setup(host)
        agent = setup.stand_in(self.root / "session", "/repo")
        agent.environment = self.env
        agent.prompt("Fix it.")
        agent.edit("a.py", "1", "2")
        agent.commands[setup.stop_event()] = ["sh", "-c", command]
        return agent.answer("All tests pass.").feedback

    def trust(self, more=""):
        """As Codex does when the user agrees."""
        path = self.home / FILES["codex"][0]
        self.write(
            self.home / ".codex" / "config.toml",
            "".join(
                f'[hooks.state."{path}:{codex.label(entry)}:{entry.group}:{entry.position}"]\n'
                f'{more}trusted_hash = "{codex.trust_hash(entry)}"\n'
                for entry in entries.ours(json.loads(path.read_bytes()))
            ),
        )


class EveryHostTest(HostTest):
    def test_it_works_without_claude_code_and_leaves_every_byte_as_it_was(self):
        for host, (settings, rules, *_) in FILES.items():
            with self.subTest(host):
                self.write(self.home / settings, THEIRS[host])
                self.write(self.home / rules, "Use tabs.")
                before = self.state()
                self.assertIn(
                    'you wrote "All tests pass', self.backcheck("install", "--host", host)
                )
                self.assertIn(instructions.RULE, (self.home / rules).read_text())
                self.assertEqual([path.name for path in self.config.iterdir()], ["backcheck"])
                once = self.state()
                self.install(host)
                self.assertEqual(self.state(), once)
                said = self.backcheck("doctor", "--host", host, status=int(host == "codex"))
                for event, hook in hosts.setup(host).hooks.items():
                    self.assertRegex(said, rf"ok +{event} +{hook.duty}")
                self.call("backcheck", "uninstall", "--host", host)
                self.assertEqual(self.state(), before)

    def test_a_deleted_script_locks_no_one_out_and_prints_nothing(self):
        registered = []
        for host, (settings, _, shared, _) in FILES.items():
            self.install(host)
            self.install(host, "--scope", "project")
            for path in (self.home / settings, self.project / shared):
                registered += self.commands(path).values()
        shutil.rmtree(self.own / "hooks")
        self.assertEqual({self.call("sh", "-c", command) for command in registered}, {""})
        said = self.backcheck("doctor", "--host", "gemini", status=1)
        self.assertRegex(said, "FAIL +AfterAgent .*No such file")

    def test_side_by_side_they_share_the_code_and_each_can_go_alone(self):
        for host in hosts.HOOKED:
            self.install(host)
        self.assertEqual(len(list(self.own.glob("releases/*"))), 1)
        self.assertIn("Kept the code for Codex", self.quickly("uninstall"))
        self.assertFalse(self.settings.exists())
        for host, (settings, *_) in FILES.items():
            command = self.commands(self.home / settings)[hosts.setup(host).stop_event()]
            self.assertIn("you wrote", self.answer(host, command))
            self.call("backcheck", "uninstall", "--host", host)
            self.assertFalse((self.home / Path(settings).parts[0]).exists())
        self.assertEqual(self.state(), {})

    def test_a_projects_hooks_run_unless_the_users_own_do(self):
        for host, (_, _, settings, rules) in FILES.items():
            with self.subTest(host):
                self.assertIn("a folder that you trust", self.install(host, "--scope", "project"))
                self.assertIn(instructions.RULE, (self.project / rules).read_text())
                command = self.commands(self.project / settings)[hosts.setup(host).stop_event()]
                self.assertNotIn(self.root.parent.name, command)
                self.assertIn("you wrote", self.answer(host, command))
                self.install(host)
                self.assertEqual(self.answer(host, command), "")
                self.quickly("uninstall", "--host", host)
                self.assertEqual(self.state(), {})

    def test_a_rule_in_a_file_that_two_agents_read_stays_for_the_last(self):
        self.write(self.config / "CLAUDE.md", "Mine")
        (self.home / ".codex").mkdir()
        (self.home / ".codex" / "AGENTS.md").symlink_to(self.config / "CLAUDE.md")
        before = self.state()
        self.install("claude")
        self.install("codex")
        self.quickly("uninstall")
        self.assertEqual((self.config / "CLAUDE.md").read_text().count(instructions.RULE), 1)
        self.quickly("uninstall", "--host", "codex")
        self.assertEqual(self.state(), before)

    def test_a_folder_named_by_the_environment_is_used_and_remembered(self):
        for host, name in (("codex", "CODEX"), ("copilot", "COPILOT"), ("gemini", "GEMINI_CLI")):
            self.install(host, **{f"{name}_HOME": str(self.project / "elsewhere")})
            self.assertEqual(len(list(self.project.glob("elsewhere/**/*.json"))), 1)
            self.quickly("uninstall", "--host", host)
            self.assertEqual(self.state(), {})

    def test_a_plain_install_names_the_other_agents_and_touches_none(self):
        self.write(self.home / ".gemini" / "settings.json", "{}")
        self.program("codex", f'touch "{self.home}/.ran"')
        before = self.state()
        said = self.quickly("install")
        named = [host for host in FILES if f"`backcheck install --host {host}`" in said]
        self.assertEqual(named, ["codex", "gemini"])
        untouched = {
            k: v for k, v in self.state().items() if not ("/.claude" in k or "/.local" in k)
        }
        self.assertEqual(untouched, before)

    def test_advice_on_a_read_only_file_fits_the_agent_the_scope_and_the_file(self):
        for host, (_, _, settings, rules) in FILES.items():
            for name, flag in ((settings, "--print"), (rules, "--no-rule")):
                self.write(locked := self.project / name, "{}")
                with mock.patch.object(os, "access", lambda p, *_, no=locked, **__: p != no):
                    said = self.install(host, "--scope", "project", status=1)
                self.assertIn(f"`backcheck install {flag} --host {host} --scope project`", said)

    def test_what_the_agent_could_not_read_is_refused(self):
        for host, content, said in (
            ("codex", "\ufeff{}", "byte order mark, which Codex cannot read"),
            ("codex", b'{"description": "\xe9"}', "column 18: text that is not UTF-8"),
            ("codex", "{ // mine\n}", "a comment"),
            ("gemini", '{"a": 1, // mine\n}', "line 1, column 8: a trailing comma"),
            ("gemini", "{}".encode("utf-16"), "which Gemini cannot read"),
        ):
            self.write(self.home / FILES[host][0], content)
            before = self.state()
            self.assertIn(said, self.install(host, status=1))
            self.assertEqual(self.state(), before)
        self.assertIn("no local scope", self.install("codex", "--scope", "local", status=1))

    def test_settings_that_keep_the_hooks_from_running_are_named(self):
        for host, name, content, said in (
            ("codex", ".codex/hooks.json", {"version": 1}, "`version`"),
            (
                "copilot",
                "../project/.claude/settings.json",
                {"disableAllHooks": True},
                "disableAllHooks",
            ),
            ("gemini", "../gemini-system.json", {"hooksConfig": {"enabled": False}}, "enabled is"),
            (
                "gemini",
                ".gemini/settings.json",
                {"hooksConfig": {"disabled": ["backcheck"]}},
                "names",
            ),
        ):
            with self.subTest(said):
                self.write(self.home / name, content)
                self.assertRegex(self.install(host, status=1), f"FAIL .*{said}")
                (self.home / name).unlink()


class CodexTest(HostTest):
    def configure(self, text):
        self.write(self.home / ".codex" / "config.toml", text)

    def change_hooks(self, change):
        fields = json.loads((path := self.home / FILES["codex"][0]).read_bytes())
        change(fields["hooks"]["PreToolUse"])
        self.write(path, fields)
        return path

    @needs_toml
    def test_config_is_read_in_any_form_of_toml(self):
        self.install("codex")
        self.trust()
        tables = (self.home / ".codex" / "config.toml").read_text()
        inline = re.sub(r"\[hooks.state.(.*)\]\n(.*)", r"\1 = { \2 }", tables)
        for text, status, said in (
            (f"[hooks.state]\n{inline}", 0, "you have trusted"),
            (f'a = """\n[features]\nhooks = false\n"""\n{tables}', 0, "you have trusted"),
            (f"a = [\n[{' ' * 4000}1 ,\n]]\n{tables}", 0, "you have trusted"),
            (f"features = {{ hooks = false }}\n{tables}", 1, "features.hooks is false"),
            (f'[features]\n"hooks" = false\n{tables}', 1, "features.hooks is false"),
            (f"a = \n{tables}", 1, "line 1"),
        ):
            self.configure(text)
            self.assertIn(said, self.doctor("codex", status=status))

    def test_a_python_that_reads_no_toml_says_that_it_cannot_tell(self):
        self.configure('project_doc_fallback_filenames = ["CLAUDE.md"]')
        with mock.patch.object(codex, "sys", mock.Mock(version_info=(3, 10))):
            self.assertIn("--no-rule", self.install("codex", "--scope", "project", status=1))
            self.install("codex")
            self.assertRegex(self.doctor("codex"), "warn +cannot tell .* Python 3.11")

    @needs_toml
    def test_the_rule_goes_in_the_fallback_that_a_new_file_would_hide(self):
        self.write(self.project / "TEAM.md", "Never deploy.\n")
        for config in (self.home / ".codex/config.toml", self.project / ".codex/config.toml"):
            self.write(config, 'project_doc_fallback_filenames = ["absent.md", "TEAM.md"]')
            before = self.state()
            self.install("codex", "--scope", "project")
            self.assertIn(instructions.RULE, (self.project / "TEAM.md").read_text())
            self.assertFalse((self.project / "AGENTS.md").exists())
            self.quickly("uninstall", "--host", "codex")
            self.assertEqual(self.state(), before)
            config.unlink()

    @needs_toml
    def test_a_rule_past_what_codex_reads_is_warned_of(self):
        self.write(self.project / "AGENTS.md", "- some line of guidance\n" * 1500)
        self.assertIn("misses our rule", self.install("codex", "--scope", "project"))
        self.configure("project_doc_max_bytes = 50000")
        self.assertNotIn("misses our rule", self.install("codex", "--scope", "project"))

    def test_the_users_later_hooks_keep_the_position_that_they_were_trusted_at(self):
        self.install("codex")
        guard = {"hooks": [{"type": "command", "command": "./guard.sh"}]}
        path = self.change_hooks(lambda groups: groups.append(guard))
        self.assertNotIn("trust", self.quickly("uninstall", "--host", "codex"))
        left = {"hooks": {"PreToolUse": [{"hooks": []}, guard]}}
        self.assertEqual(json.loads(path.read_bytes()), left)

    def test_a_hook_that_has_to_move_is_named(self):
        self.install("codex")
        self.change_hooks(lambda groups: groups[0]["hooks"].append({"command": "./guard.sh"}))
        for command in ("install", "uninstall"):
            said = self.quickly(command, "--host", "codex", "--dry-run")
            self.assertRegex(said, "guard.sh` moves up .* trust it again")

    @needs_toml
    def test_trust_is_explained_and_reported_and_never_granted(self):
        self.assertIn("Only you can do that", self.install("codex"))
        self.assertFalse((self.home / ".codex" / "config.toml").exists())
        self.assertRegex(self.doctor("codex", status=1), "FAIL .*not trusted.*: Stop, SubagentStop")
        self.trust("enabled = false\n")
        self.assertIn("switched off in Codex", self.doctor("codex", status=1))
        self.trust()
        self.assertRegex(self.doctor("codex"), "ok +you have trusted")
        self.assertNotIn("Only you", self.install("codex"))
        path = self.home / FILES["codex"][0]
        self.write(path, path.read_text().replace('"timeout": 10', '"timeout": 20', 1))
        self.assertRegex(self.doctor("codex", status=1), "changed: UserPromptSubmit\n")

    def test_an_upgrade_with_another_python_keeps_the_trusted_commands(self):
        self.install("codex")
        path = self.home / FILES["codex"][0]
        trusted = path.read_bytes()
        (self.bin / "python").symlink_to(self.bin / "python3")
        self.call("python", ROOT / "lib" / "backcheck", "install", "--host", "codex")
        self.assertEqual(path.read_bytes(), trusted)

    def test_the_rule_goes_in_the_override_that_codex_reads_instead(self):
        self.write(override := self.home / ".codex" / "AGENTS.override.md", "Mine\n")
        self.install("codex")
        self.assertIn(instructions.RULE, override.read_text())
        self.assertFalse(override.with_name("AGENTS.md").exists())


class GeminiTest(HostTest):
    def test_doctor_says_that_even_the_users_hooks_need_a_trusted_folder(self):
        self.install("gemini")
        self.assertIn("Gemini runs hooks only in a folder that you trust", self.doctor("gemini"))

    def test_timeouts_are_in_milliseconds(self):
        self.install("gemini")
        path = self.home / FILES["gemini"][0]
        timeouts = {entry.hook["timeout"] for entry in entries.ours(json.loads(path.read_bytes()))}
        self.assertEqual(timeouts, {10_000, 75_000})
        self.write(path, path.read_text().replace("75000", "75"))
        self.assertRegex(self.doctor("gemini", status=1), "AfterAgent +is given under a second")

    def test_the_rule_goes_in_the_file_that_settings_name(self):
        path = self.home / FILES["gemini"][0]
        self.write(path, {"context": {"fileName": ["../escape.md", "AGENTS.md"]}})
        self.install("gemini")
        self.assertEqual([found.name for found in self.home.glob("**/*.md")], ["AGENTS.md"])
        self.write(path, path.read_text().replace("AGENTS.md", "OTHER.md"))
        self.quickly("uninstall", "--host", "gemini")
        self.assertEqual(list(self.home.glob("**/*.md")), [])
