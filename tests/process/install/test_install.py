"""`backcheck install` and `backcheck uninstall`, as processes."""

import json
import os
import shutil
import signal
import subprocess
from unittest import mock

from backcheck import hosts
from backcheck.install import InstallError, edits
from backcheck.install.manifest import Manifest
from tests import ROOT
from tests.support.home import HomeTest, copy_source

SETTINGS = '{\r\n\t"env": {"WHO": "Zoë"},\r\n\t"hooks": {\r\n\t\t"Stop": [ ]\r\n\t}\r\n}'

# Runs `backcheck`, and kills it as it is about to make its Nth rename, or partway through copying.
KILLER = """
import os, signal, sys
lib, left = sys.argv[1], [int(sys.argv[2])]
def count(event, arguments):
    copying = event == "open" and arguments[1] == "w" and "cli.py" in str(arguments[0])
    if copying or (event == "os.rename" and ".pyc" not in str(arguments[0])):
        left[0] -= 1
        if not left[0]:
            os.kill(os.getpid(), signal.SIGKILL)
sys.path.insert(0, lib)
from backcheck.cli import main
from backcheck.install import trial
trial.play = lambda *_: trial.Trial("(not tried)")
sys.addaudithook(count)
sys.exit(main(["install"]))
"""


class InstallTest(HomeTest):
    def test_it_shows_a_catch_and_outlives_the_clone(self):
        clone = copy_source(self.root / "clone", bytecode=False)
        self.assertIn('you wrote "All tests pass', self.backcheck("install", source=clone))
        shutil.rmtree(clone)
        self.assertTrue(list(self.own.glob("releases/*/lib/backcheck/__pycache__/engine.*.pyc")))
        self.assert_catches()
        self.assertIn("check instead of guessing", (self.config / "CLAUDE.md").read_text())
        self.call("backcheck", "uninstall")
        self.assertEqual(self.state(), {})

    def test_installing_twice_changes_nothing(self):
        self.write(self.settings, SETTINGS)
        self.quickly("install")
        once = self.state()
        self.quickly("install")
        self.assertEqual(self.state(), once)

    def test_dry_runs_and_print_change_nothing(self):
        self.assertIn("settings.json", self.quickly("install", "--dry-run"))
        self.quickly("install", "--print")
        self.assertIn("nothing to remove", self.quickly("uninstall"))
        self.assertEqual(self.state(), {})
        self.quickly("install")
        installed = self.state()
        self.assertIn("settings.json", self.quickly("uninstall", "--dry-run"))
        self.assertEqual(self.state(), installed)

    def test_the_config_folder_can_be_anywhere(self):
        self.env["CLAUDE_CONFIG_DIR"] = str(self.root / 'a $b `c` "d" \\e')
        self.backcheck("install")
        self.assert_catches(self.root / 'a $b `c` "d" \\e' / "settings.json")
        self.assertFalse(self.config.exists())
        self.call("backcheck", "uninstall")
        self.assertFalse(os.path.exists(self.env["CLAUDE_CONFIG_DIR"]))

    def test_a_missing_script_never_blocks_and_a_missing_python_is_stood_in_for(self):
        self.quickly("install")
        elsewhere = self.root / "elsewhere"
        elsewhere.mkdir()
        (self.bin / "python3").rename(elsewhere / "python3")
        self.assert_catches(PATH=f"{elsewhere}:/usr/bin:/bin")
        shutil.rmtree(self.own)
        for command in self.commands().values():
            self.call("sh", "-c", command, status=0)

    def test_another_backcheck_command_is_left_alone(self):
        self.write(self.launcher, "#!/bin/sh\necho mine\n")
        before = self.state()
        self.quickly("install")
        self.assertEqual(self.launcher.read_text(), "#!/bin/sh\necho mine\n")
        self.call("python3", self.own, "uninstall")
        self.assertEqual(self.state(), before)

    def test_a_clone_in_our_own_folder_is_not_harmed(self):
        copy_source(self.own)
        before = self.state()
        self.assertIn("Move the clone", self.quickly("install", status=1))
        self.quickly("uninstall")
        self.assertEqual(self.state(), before)

    def test_it_does_not_report_success_for_hooks_that_cannot_run(self):
        self.write(self.settings, {"disableAllHooks": True})
        self.assertIn("disableAllHooks", self.quickly("install", status=1))

    def test_the_users_own_config_does_not_fail_the_trial(self):
        self.write(self.own / "config.json", {"checks": {"fact-gate": "off"}})
        self.assertIn("BACKCHECK=off is set", self.backcheck("install", BACKCHECK="off"))


class UsersFilesTest(HomeTest):
    def test_uninstalling_restores_every_byte(self):
        notes = "# Règles\r\nNo newline at the end"
        for settings, instructions in (
            (b"", b""),
            (b" \n", b"\n"),
            (b"{\n}\n", notes.encode("cp1252")),
            (SETTINGS.encode(), notes.encode()),
            (SETTINGS.encode("cp1252"), notes.encode("utf-16-be")),
            (SETTINGS.encode("utf-8-sig"), notes.encode("utf-8-sig")),
            (b"\xff\xfe" + SETTINGS.encode("utf-16-le"), notes.encode("utf-16")),
        ):
            with self.subTest(settings):
                self.write(self.settings, settings)
                self.write(self.config / "CLAUDE.md", instructions)
                before = self.state()
                self.quickly("install")
                encoding = "utf-16" if b"\0" in settings else "latin-1"
                self.assertIn("hooks/stop.py", self.settings.read_text(encoding))
                (backup,) = self.own.glob("backups/settings.json.*")
                self.assertEqual(backup.read_bytes(), settings)
                self.quickly("uninstall")
                self.assertEqual(self.state(), before)

    def test_links_and_modes_are_kept(self):
        target = self.home / "dotfiles" / "claude.json"
        self.write(target, SETTINGS)
        target.chmod(0o640)
        self.config.mkdir()
        self.settings.symlink_to("../dotfiles/claude.json")
        (self.config / "CLAUDE.md").symlink_to("../dotfiles/not-yet.md")
        before = self.state()
        self.quickly("install")
        self.assertTrue(self.settings.is_symlink() and (self.config / "CLAUDE.md").is_symlink())
        self.assertEqual(target.stat().st_mode & 0o777, 0o640)
        self.assert_catches(target)
        self.quickly("uninstall")
        self.assertEqual(self.state(), before)

    def test_a_malformed_file_stops_everything(self):
        for content, said in (
            ('{\n  "a": 1,\n}', "settings.json, line 2, column 9: a trailing comma"),
            ("{\n  // mine\n}", "settings.json, line 2, column 3: a comment"),
            ("[]", "settings.json, line 1, column 1"),
        ):
            self.write(self.settings, content)
            before = self.state()
            for command in ("install", "uninstall"):
                self.assertIn(said, self.quickly(command, status=1))
                self.assertEqual(self.state(), before)

    def test_a_read_only_file_is_refused(self):
        self.write(self.settings, "{}")
        # Permissions do not bind root, who runs the tests in many containers.
        denied = mock.patch("os.access", lambda path, _mode: path != self.settings)
        with denied, self.assertRaisesRegex(InstallError, "read-only"):
            edits.plan_adding(edits.hooks_in(self.settings, hosts.setup("claude")))

    def test_a_change_made_meanwhile_is_not_overwritten(self):
        self.write(self.settings, "{}")
        record = Manifest()
        record.save = lambda: self.write(self.settings, '{"a": 1}')
        scratch = mock.patch.dict(os.environ, CLAUDE_CONFIG_DIR=str(self.config))
        with scratch, self.assertRaisesRegex(InstallError, "just changed"):
            edits.add(edits.hooks_in(self.settings, hosts.setup("claude")), record)
        self.assertEqual(self.settings.read_text(), '{"a": 1}')

    def test_later_changes_and_the_users_config_survive(self):
        self.write(self.settings, {"model": "opus"})
        self.quickly("install")
        fields, theirs = json.loads(self.settings.read_bytes()), {"command": "say done"}
        fields["hooks"]["Stop"][0]["hooks"].append(theirs)
        self.write(self.settings, {**fields, "theme": "dark"})
        notes = self.config / "CLAUDE.md"
        self.write(notes, notes.read_text() + "Use tabs.\n")
        self.write(self.own / "config.json", "{}")
        self.quickly("install")
        self.quickly("uninstall")
        expected = {"model": "opus", "hooks": {"Stop": [{"hooks": [theirs]}]}, "theme": "dark"}
        self.assertEqual(self.settings.read_text(), json.dumps(expected, indent=2))
        self.assertEqual(notes.read_text(), "Use tabs.\n")
        self.assertEqual(os.listdir(self.own), ["config.json"])

    def test_what_the_hooks_stored_goes_too(self):
        self.quickly("install", "--host", "copilot")
        command = self.commands(self.home / ".copilot" / "hooks" / "backcheck.json")["Stop"]
        agent = hosts.setup("copilot").stand_in(self.root / "session", "/repo")
        agent.environment, agent.commands["Stop"] = self.env, ["sh", "-c", command]
        before = set(self.own.iterdir())
        agent.prompt("Fix it.")
        agent.answer("The timeout is probably set in settings.py.")
        agent.edit("a.py", "1", "2")
        agent.answer("All tests pass.")
        self.assertGreater(len(set(self.own.iterdir()) - before), 1)
        self.quickly("uninstall", "--host", "copilot")
        self.assertEqual(self.state(), {})

    def test_uninstalling_needs_no_record(self):
        self.write(self.settings, {"model": "opus"})
        before = self.settings.read_bytes()
        self.quickly("install")
        self.write(self.own / "install.json", '{"format": 1, "places": 7')
        self.quickly("uninstall")
        self.assertEqual(self.settings.read_bytes(), before)
        self.assertFalse(self.own.exists() or self.launcher.exists())

    def test_a_record_in_a_newer_format_is_not_guessed_at(self):
        self.write(self.own / "install.json", {"format": 99})
        before = self.state()
        for command in ("install", "uninstall"):
            self.assertIn("newer backcheck", self.quickly(command, status=1))
        self.assertEqual(self.state(), before)


class UpgradeTest(HomeTest):
    def newer(self):
        source = copy_source(self.root / "newer")
        model = source / "lib" / "backcheck" / "core" / "model.py"
        model.write_text(model.read_text().replace('"backcheck: "', '"backcheck 2: "'))
        return source

    def test_a_hook_that_is_running_finishes_on_its_own_release(self):
        self.quickly("install")
        settings = self.settings.read_bytes()
        with subprocess.Popen(
            ["sh", "-c", self.commands()["Stop"]],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=self.env,
            text=True,
        ) as running:
            running.stdin.write(" " * 2_000_000)  # more than a pipe holds, so it has started
            self.backcheck("install", source=self.newer())
            self.assertIn("backcheck: you wrote", running.communicate(self.false_claim())[0])
        self.assertIn("backcheck 2: you wrote", self.stop())
        self.assertEqual(self.settings.read_bytes(), settings)

    def test_old_releases_go_once_nothing_can_be_using_them(self):
        self.quickly("install")
        (first,) = self.own.glob("releases/*")
        os.utime(first, (0, 0))
        newer = self.newer()
        self.backcheck("install", source=newer)
        self.assertTrue(first.exists())
        os.utime(first, (0, 0))
        self.backcheck("install", source=newer)
        self.assertFalse(first.exists())

    def test_broken_code_does_not_replace_working_code(self):
        self.quickly("install")
        before, broken = self.state(), self.newer()
        policy = broken / "lib" / "backcheck" / "policy.py"
        working = policy.read_bytes()
        policy.unlink()
        said = self.backcheck("install", source=broken, status=1)
        self.assertRegex(said, "ImportError|ModuleNotFoundError")
        self.assertEqual(self.state(), before)
        policy.write_bytes(working)
        policy.with_name("unused.py").write_text("def (")
        said = self.backcheck("install", source=broken, status=1)
        self.assertIn("lib/backcheck/unused.py does not compile", said)
        self.assertEqual(self.state(), before)

    def test_a_kill_at_any_step_loses_nothing(self):
        self.write(self.settings, SETTINGS)
        self.write(self.config / "CLAUDE.md", "Mine\n")
        before, kills = self.state(), 0
        while self.killed_at(kills + 1, ROOT):
            kills += 1
            if self.settings.read_bytes() != SETTINGS.encode():
                self.assert_catches()
            self.quickly("uninstall")
            self.assertEqual(self.state(), before, f"killed at step {kills}")
        self.assertGreater(kills, 10)

    def test_hooks_keep_working_through_a_killed_upgrade(self):
        self.quickly("install")
        newer, kills = self.newer(), 0
        while self.killed_at(kills + 1, newer):
            kills += 1
            self.assert_catches()
        self.assertGreater(kills, 5)
        self.assertIn("backcheck 2:", self.stop())

    def killed_at(self, step, source):
        command = [self.bin / "python3", "-I", "-B", "-c", KILLER, source / "lib", str(step)]
        done = subprocess.run(command, env=self.env, cwd=self.project, capture_output=True)
        self.assertIn(done.returncode, (0, -signal.SIGKILL), done.stderr)
        return bool(done.returncode)


class ScopeTest(HomeTest):
    def setUp(self):
        super().setUp()
        self.shared = self.project / ".claude" / "settings.json"

    def test_shared_settings_work_for_a_teammate_and_spare_a_stranger(self):
        self.backcheck("install", "--scope", "project")
        self.assertNotIn(self.root.parent.name, self.shared.read_text())
        self.assertNotIn("PostToolBatch", self.shared.read_text())
        self.assertFalse(self.settings.exists())
        self.assert_catches(self.shared)
        committed = self.shared.read_bytes(), (self.project / "CLAUDE.md").read_bytes()
        shutil.rmtree(self.home)

        self.env["HOME"] = str(self.root / "teammate")
        self.assertEqual(self.stop(self.shared), "")
        self.backcheck("install", "--scope", "project")
        self.assert_catches(self.shared)
        self.backcheck("uninstall")
        kept = self.shared.read_bytes(), (self.project / "CLAUDE.md").read_bytes()
        self.assertEqual(kept, committed)
        self.backcheck("uninstall", "--scope", "project")
        self.assertEqual(json.loads(self.shared.read_bytes()), {})

    def test_a_plain_uninstall_leaves_what_has_been_committed(self):
        self.quickly("install", "--scope", "project")
        self.call("git", "init")
        self.call("git", "add", ".")
        self.call("git", "-c", "user.name=A", "-c", "user.email=a@example.test", "commit", "-mx")
        said = self.quickly("uninstall")
        self.assertRegex(said, "Kept the project's .*settings.json: .* uninstall --scope project")
        self.assertEqual(self.call("git", "status", "--short"), "")
        self.quickly("uninstall", "--scope", "project")
        self.assertNotIn("backcheck", self.shared.read_text())

    def test_uninstalling_removes_the_stored_results(self):
        self.quickly("install")
        self.write(self.own / "results" / "tree" / "state.json", "{}")
        self.quickly("uninstall")
        self.assertEqual(self.state(), {})

    def test_uninstalling_names_what_the_user_has_made_to_run_backcheck(self):
        self.write(self.settings, {"statusLine": {"command": "backcheck receipt --status-line"}})
        self.call("git", "init")
        self.write(self.project / ".git" / "hooks" / "pre-push", "backcheck status")
        self.quickly("install")
        joined = self.settings.read_text().replace('"command": "\\"', '"command": "say; \\"', 1)
        self.write(self.settings, joined)
        said = self.quickly("uninstall")
        for words in ('remove "statusLine"', "pre-push runs backcheck", "Kept `say; "):
            self.assertIn(words, said)
        self.assertIn("say; ", self.settings.read_text())

    def test_shared_settings_stand_down_for_the_users_own(self):
        self.quickly("install", "--scope", "project")
        for scope in ("user", "local"):
            self.quickly("install", "--scope", scope)
            self.assertEqual(self.stop(self.shared, CLAUDE_PROJECT_DIR=str(self.project)), "")
            self.assertIn("another scope", self.quickly("uninstall", "--scope", scope))
            self.assert_catches(self.shared, CLAUDE_PROJECT_DIR=str(self.project))

    def test_uninstalling_finds_every_project_from_anywhere(self):
        first = self.project
        self.quickly("install", "--scope", "local")
        self.assert_catches(first / ".claude" / "settings.local.json")
        self.assertTrue((first / "CLAUDE.local.md").exists())
        self.project = self.temp
        self.quickly("uninstall")
        self.assertEqual((os.listdir(first), self.state()), ([], {}))

    def test_the_home_folder_is_not_a_project(self):
        self.project = self.home
        self.assertIn("user settings", self.quickly("install", "--scope", "project", status=1))
        self.assertEqual(self.state(), {})
