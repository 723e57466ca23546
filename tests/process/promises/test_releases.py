"""All that releases 0.1.0 and 0.2.0 stored still opens, and all that they offered is accepted.

Each wrote the files in its folder, apart from config.json, which it accepted whole. Never
regenerate them. In install.json, @ROOT@ stands for the folder that held the scratch home.
"""

import json
import re
import time
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

from backcheck import __version__, cli, engine
from tests import ROOT
from tests.support.home import HomeTest

SELECTION = "--check --since --project --last --json"
FLAGS = {
    "audit": f"{SELECTION} --explain",
    "stats": f"{SELECTION} --html --redact",
    "demo": "--save",
    "install": "--scope --no-rule --dry-run --print",
    "uninstall": "--scope --dry-run",
    "doctor": "--plugin-dir",
}


class ReleaseTest(HomeTest):
    RELEASE = "0.1.0"

    def path(self, name):
        return Path(__file__).parent / self.RELEASE / name

    def stored(self, name):
        return json.loads(self.path(name).read_bytes())


def keys(value, route=""):
    """The route to every key."""
    if isinstance(value, list):
        return {found for item in value for found in keys(item, route)}
    items = value.items() if isinstance(value, dict) else ()
    return {
        found for key, item in items for found in (f"{route}.{key}", *keys(item, f"{route}.{key}"))
    }


class InstalledTest(ReleaseTest):
    FOLDER = "plain"  # the stored commands quote their paths for a name such as this
    HOSTS = ("claude",)

    def setUp(self):
        super().setUp()
        self.local = self.project / ".claude" / "settings.local.json"
        self.shared = self.project / ".claude" / "settings.json"
        self.restore("before")
        self.before = self.state()
        self.restore("after")

    def restore(self, moment):
        for name, text in self.stored("install.json")[moment].items():
            self.write(self.root / name, text.replace("@ROOT@", str(self.root)))

    def test_it_uninstalls_byte_for_byte(self):
        for host in self.HOSTS:
            self.quickly("uninstall", "--host", host)
        self.assertEqual(self.state(), self.before)

    def test_an_upgrade_serves_its_commands_and_then_uninstalls_byte_for_byte(self):
        registered = [path.read_bytes() for path in (self.settings, self.local, self.shared)]
        self.assertIn(f"backcheck {self.RELEASE} with {__version__}", self.backcheck("install"))
        self.backcheck("install", "--scope", "local")
        now = [path.read_bytes() for path in (self.settings, self.local, self.shared)]
        self.assertEqual(now, registered)
        self.assertFalse((self.project / "CLAUDE.local.md").exists())  # it had --no-rule
        self.assertEqual(
            self.call("backcheck", "doctor", "--host=claude").count("sends back a false claim"), 3
        )
        for host in self.HOSTS:
            self.call("backcheck", "uninstall", "--host", host)
        self.assertEqual(self.state(), self.before)


class StoredTest(ReleaseTest):
    def test_its_config_is_in_force_with_every_key_and_rule_name(self):
        config = self.stored("config.json")
        self.write(self.own / "config.json", config)
        said = self.quickly("doctor", status=1).partition("Settings in force")[2]
        gone = set(config.pop("rules_off")) - set(engine.rules())
        warnings = re.findall(r"\n  (?:warn|FAIL) +(.*)", said)
        self.assertEqual(set(warnings), {f"rules_off: `{rule}` is not a rule" for rule in gone})
        for key, value in config.items():
            self.assertEqual(json.loads(re.search(rf"\n +{key} +(.*)", said)[1]), value)

    def test_its_signal_is_delivered_by_the_script_that_it_registered(self):
        self.write(self.own / "signals" / "s.json", self.path("signal.json").read_bytes())
        payload = json.dumps({"session_id": "s", "prompt": "Go on."})
        hook = ("python3", "-I", "-S", ROOT / "hooks" / "user_prompt_submit.py")
        self.assertEqual(self.call(*hook, stdin=payload, BACKCHECK="off"), "")
        self.assertIn(self.stored("signal.json")["quotes"][0], self.call(*hook, stdin=payload))


class SecondInstalledTest(InstalledTest):
    RELEASE = "0.2.0"
    HOSTS = ("claude", "codex", "copilot", "gemini")


class SecondStoredTest(StoredTest):
    RELEASE = "0.2.0"


class OfferedTest(ReleaseTest):
    def test_its_log_is_read(self):
        entry = {**self.stored("faults.txt"), "time": int(time.time())}
        self.write(self.own / "faults.log", json.dumps(entry))
        self.assertIn(f"{entry['what']} in {entry['where']}", self.quickly("doctor", status=1))

    def test_its_json_keys_are_still_printed(self):
        transcript = self.path("demo.jsonl")
        then = list(map(json.loads, self.path("audit.jsonl").read_bytes().splitlines()))
        printed = self.quickly("audit", transcript, "--json", status=1)
        self.assertEqual(keys(then) - keys(list(map(json.loads, printed.splitlines()))), set())
        figures = json.loads(self.quickly("stats", transcript, "--json"))
        self.assertEqual(keys(self.stored("stats.json")) - keys(figures), set())
        # Its feedback, in its wording, is still known in old transcripts.
        old, new = (
            [row["total"] for row in f["follow_through"]]
            for f in (self.stored("stats.json"), figures)
        )
        self.assertEqual(new[: len(old)], old)

    def test_its_flags_are_still_accepted(self):
        for command, flags in FLAGS.items():
            with redirect_stdout(StringIO()) as usage, self.assertRaises(SystemExit):
                cli.main([command, "--help"])
            offered = re.findall(r"--[\w-]+", usage.getvalue().partition("\n\n")[0])
            self.assertLessEqual(set(flags.split()), set(offered), command)
        flags = "--scope=user --no-rule --dry-run --skip-tests --uninstall --from=x --help"
        self.assertIn("--test-only", self.call(ROOT / "install.sh", *flags.split()))
