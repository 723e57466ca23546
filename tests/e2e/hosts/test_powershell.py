"""The plugin's commands in PowerShell, where Copilot denies a call on any exit status but 0."""

import json
import subprocess

from tests import ROOT
from tests.support.home import HomeTest, needs_program, powershell

FILES = (ROOT / "hooks.json", ROOT / ".claude-plugin" / "batch-hooks.json")
EVENTS = {e: g for file in FILES for e, g in json.loads(file.read_bytes())["hooks"].items()}
HOOKS = {event: group["hooks"][0] for event, (group,) in EVENTS.items()}
WINDOWS_KEYS = ("powershell", "commandWindows")  # Copilot's and Codex's


@needs_program("pwsh")
class PluginCommands(HomeTest):
    def run_in_powershell(self, command, root, stdin="{}", path=None):
        if path:  # set from within, as pwsh may need programs of its own to start
            command = f"$env:PATH = $env:ONLY_PATH; {command}"
        words = [*powershell(self), "-Command", command.replace("${CLAUDE_PLUGIN_ROOT}", str(root))]
        env = {**self.env, "CLAUDE_PLUGIN_ROOT": str(root), "ONLY_PATH": str(path)}
        done = subprocess.run(words, input=stdin, env=env, capture_output=True, text=True)
        return done.returncode, done.stdout

    def test_they_exit_0_with_the_script_missing(self):
        keys = ("command", *WINDOWS_KEYS)
        for command in {hook[key] for hook in HOOKS.values() for key in keys if key in hook}:
            with self.subTest(command):
                self.assertEqual(self.run_in_powershell(command, self.home), (0, ""))

    def test_they_exit_0_with_no_python(self):
        for key in ("command", "powershell"):
            done = self.run_in_powershell(HOOKS["PreToolUse"][key], ROOT, path=self.home)
            self.assertEqual(done, (0, ""))

    def test_the_next_name_for_python_is_tried_and_gets_the_payload(self):
        (self.bin / "python3").rename(self.bin / "python")
        payload = json.dumps({"last_assistant_message": "Three changes:\n- Round it\n- Log it"})
        command = HOOKS["Stop"]["powershell"]
        status, reply = self.run_in_powershell(command, ROOT, payload, path=self.bin)
        self.assertEqual((status, json.loads(reply)["decision"]), (0, "block"))

    def test_a_projects_entry_finds_the_users_own_copy(self):
        self.backcheck("install", "--host", "codex", "--scope", "project")
        hooks = json.loads((self.project / ".codex" / "hooks.json").read_bytes())["hooks"]
        payload = json.dumps({"last_assistant_message": "Three changes:\n- Round it\n- Log it"})
        _, said = self.run_in_powershell(hooks["Stop"][0]["hooks"][0]["command"], "", payload)
        self.assertIn("has 2 items", said)

    def test_the_windows_forms_have_no_operator_that_version_5_lacks(self):
        for event in json.loads(FILES[0].read_bytes())["hooks"]:
            (command,) = {HOOKS[event][key] for key in WINDOWS_KEYS}
            self.assertNotRegex(command, r"\|\||&&")
