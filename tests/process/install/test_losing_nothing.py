"""Installing loses nothing: not in a race, after a rename, in a container or on a full disk."""

import json
import os
import shlex
import shutil
import subprocess

from backcheck.install import instructions
from tests import ROOT
from tests.support.home import HomeTest, needs

UNSHARE = ["unshare", "-m" if os.name == "posix" and os.geteuid() == 0 else "-rm"]
can_mount = needs(
    shutil.which("unshare")
    and not subprocess.run([*UNSHARE, "true"], capture_output=True).returncode,
    "there is no mount namespace to be had",
)


class RuleTest(HomeTest):
    def test_a_line_between_our_markers_outlives_an_upgrade_and_uninstalling(self):
        self.quickly("install")
        notes = self.config / "CLAUDE.md"
        self.write(
            notes, notes.read_text().replace(instructions.END, f"- Mine\n{instructions.END}")
        )
        self.quickly("install")
        self.assertIn("- Mine\n", notes.read_text())
        self.quickly("uninstall")
        self.assertEqual(notes.read_text(), "- Mine\n")

    def test_going_without_the_rule_is_remembered_for_each_place(self):
        notes = self.config / "CLAUDE.md"
        self.quickly("install", "--no-rule")
        self.assertIn("--rule adds it", self.quickly("install"))
        self.assertFalse(notes.exists())
        self.quickly("install", "--scope", "local")
        self.assertTrue((self.project / "CLAUDE.local.md").exists())
        self.quickly("install", "--rule")
        self.assertIn(instructions.RULE, notes.read_text())
        self.write(notes, "I took it out.\n")
        self.quickly("install")
        self.assertEqual(notes.read_text(), "I took it out.\n")


class ProjectsTest(HomeTest):
    def test_installs_at_the_same_time_are_all_on_record(self):
        projects = [self.project / name for name in "abcd"]
        for project in projects:
            project.mkdir()
        before = self.state()
        command = [self.bin / "python3", ROOT / "lib" / "backcheck", "install", "--scope", "local"]
        quiet = {"env": self.env, "stdout": subprocess.DEVNULL}
        running = [subprocess.Popen(command, cwd=project, **quiet) for project in projects]
        self.assertEqual([process.wait() for process in running], [0] * 4)
        self.quickly("uninstall")
        self.assertEqual(self.state(), before)

    def test_only_a_hook_in_the_users_settings_makes_the_projects_stand_down(self):
        self.quickly("install", "--scope", "project")
        shared, script = self.project / ".claude" / "settings.json", self.own / "hooks" / "stop.py"
        hooks = {"Stop": [{"hooks": [{"type": "command", "command": f"python3 {script}"}]}]}
        for content in (
            {"permissions": {"allow": [f"Bash(python3 {script})"]}},
            {"statusLine": {"type": "command", "command": f"python3 {script}"}},
            {"unused": hooks},
            json.dumps({"hooks": hooks})[:-1],
            shared.read_bytes(),
        ):
            with self.subTest(content):
                self.write(self.settings, content)
                self.assert_catches(shared)
        self.write(self.settings, json.dumps({"hooks": hooks}).encode("utf-16"))
        self.assertEqual(self.stop(shared), "")
        self.assert_catches(shared, COPILOT_CLI="1")  # which does not read the user's settings

    def test_a_renamed_project_is_restored_from_inside_it(self):
        self.write(self.project / "CLAUDE.md", "Mine")
        (self.project / "src").mkdir()
        for scope in ("project", "local"):
            self.quickly("install", "--scope", scope)
        renamed = self.project.rename(self.root / "renamed")
        self.project = renamed / "src"
        self.quickly("uninstall")
        self.assertEqual(sorted(os.listdir(renamed)), ["CLAUDE.md", "src"])
        self.assertEqual(((renamed / "CLAUDE.md").read_text(), self.state()), ("Mine", {}))

    def test_what_cannot_be_told_from_a_teammates_work_is_named(self):
        self.quickly("install", "--scope", "project")
        clone = shutil.copytree(self.project, self.root / "clone")
        shutil.rmtree(self.project)
        gone, self.project = self.project, clone
        said = self.quickly("uninstall")
        self.assertIn(f"{gone} is gone", said)
        self.assertRegex(said, "Kept the project's .*uninstall --scope project")
        self.assertIn("Stop", self.commands(clone / ".claude" / "settings.json"))
        # The launcher has just gone, so the advice must do without it.
        self.assertEqual(said.count("`python3 CLONE/lib/backcheck uninstall --scope project`"), 2)
        self.quickly("uninstall", "--scope", "project")
        self.assertEqual((clone / "CLAUDE.md").read_text(), "")


class DisksTest(HomeTest):
    def mounted(self, script, **more):
        """Run a script with mounts of its own. `b` is backcheck."""
        source = shlex.quote(str(ROOT / "lib" / "backcheck"))
        prelude = f'set -e; b() {{ python3 -I -S {source} "$@"; }}; '
        return self.call(*UNSHARE, "sh", "-c", prelude + script, **more)

    def test_a_file_with_two_names_keeps_both(self):
        self.write(self.settings, "{}")
        os.link(self.settings, other := self.home / "dotfiles.json")
        self.quickly("install")
        self.assert_catches(other)

    @can_mount
    def test_files_that_are_mounted_by_themselves(self):
        self.write(outside := self.project / "outside.json", '{"model": "opus"}')
        self.write(self.settings, "")
        before, mount = self.state(), "mount --bind outside.json ~/.claude/settings.json; "
        self.assertIn(
            "read-only", self.mounted(mount.replace("--bind", "-o bind,ro") + "b install", status=1)
        )
        self.assertEqual(self.state(), before)
        self.mounted(mount + "b install")
        self.assert_catches(outside)
        self.mounted(mount + "b uninstall")
        self.assertEqual(self.state(), before)

    @can_mount
    def test_a_disk_that_fills_at_any_point_gets_one_line_and_loses_nothing(self):
        self.quickly("install")
        pages = sum(-(-f.stat().st_size // 4096) for f in self.home.rglob("*") if f.is_file())
        for room in (1, 2, pages // 2, pages - 6, pages - 2):
            with self.subTest(room):
                said = self.mounted(
                    f"mount -t tmpfs -o size={room * 4}k none ~; mkdir ~/.claude; "
                    "echo '{ }' > ~/.claude/settings.json; b install 2>&1 >/dev/null || true; "
                    "cat ~/.claude/settings.json; b uninstall >/dev/null; cd; find . -type f"
                )
                expected = r"\Abackcheck: the disk is full.*\n{ }\n./.claude/settings.json\n\Z"
                self.assertRegex(said, expected)
