"""`backcheck status`, `backcheck run`, the status line, and the manual's two recipes."""

import json
import re
import sys

from tests import ROOT
from tests.support.shop import BREAK, COMMIT, HARMLESS, TESTS, ShopCase

RUN = ("run", "python3", "-m", "unittest")
RECIPES = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / "status.md").read_text(), re.DOTALL)


class Commands(ShopCase):
    def status(self, *options):
        done = self.backcheck("status", *options)
        self.assertEqual(done.stderr, "")
        return done.returncode, done.stdout

    def test_status_follows_the_bytes(self):
        self.configure(require=["tests"])
        self.assertEqual(self.status()[0], 1)
        done = self.backcheck(*RUN)
        self.assertEqual((done.returncode, done.stderr), (0, "backcheck: unittest 2 passed\n"))
        self.assertIn("Ran 2 tests", done.stdout)
        status, shown = self.status()
        self.assertEqual(status, 0)
        self.assertRegex(shown, r"^unittest 2 passed .*\nmain at \w{7} · pushed\n$")
        self.user(BREAK)
        self.assertRegex(self.status()[1], "not rerun .* before shop/tax.py changed\nrequired")
        self.assertEqual((self.backcheck(*RUN).returncode, self.status()[0]), (1, 1))
        self.user("git checkout -q .")
        self.assertEqual(self.status()[0], 0)

    def test_json(self):
        self.agent.turn(HARMLESS, TESTS, COMMIT, "make gen")
        shown = json.loads(self.status("--json")[1])
        (check,) = shown["checks"]
        self.assertEqual((check["state"], check["changed"]), ("not rerun", ["shop/codes.py"]))
        self.assertEqual([shown["git"][key] for key in ("uncommitted", "unpushed")], [1, 1])

    def test_bad_input_is_named(self):
        outside = self.run_command("status")
        self.assertEqual(outside.returncode, 2)
        self.assertIn("not in a git repository", outside.stderr)
        self.assertEqual(self.backcheck("run").returncode, 2)
        self.assertEqual(self.backcheck("run", "no-such-program").returncode, 127)
        self.configure(require="tests")
        self.assertEqual(self.backcheck("status").returncode, 2)

    def test_an_unknown_command_counts_for_no_required_kind(self):
        self.configure(require=["tests"])
        self.assertEqual(self.backcheck("run", "true").stderr, "backcheck: true passed\n")
        self.assertEqual(self.status()[0], 1)
        self.backcheck("run", "./bin/ci")
        self.assertEqual(self.status()[0], 0)

    def test_a_sessions_text_stays_text_in_the_table(self):
        self.backcheck("run", "echo", "a | @you <b>`x`")
        row = self.status("--markdown")[1].splitlines()[2]
        self.assertEqual(len(re.findall(r"(?<!\\)\|", row)), 5)
        self.assertNotRegex(re.sub("`[^`]*`", "", row), "@you|<b>")

    def test_the_status_line_shows_the_tree_as_it_is_now(self):
        self.agent.turn(HARMLESS, TESTS)
        self.user("sleep 0.2; echo USD >> codes.txt")
        for agent, files in ((self.agent, "1 file changed · "), (self.new_agent(), "")):
            stdin = agent.payload("Status").decode()
            line = self.backcheck("receipt", "--status-line", stdin=stdin).stdout
            self.assertEqual(line, f"backcheck: {files}unittest not rerun\n")

    def on_path(self, name, script):
        (path := self.home / "bin" / name).parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        self.env["PATH"] = f"{path.parent}:{self.env['PATH']}"

    def test_the_recipes(self):
        self.on_path("backcheck", f'exec "{sys.executable}" "{ROOT}/lib/backcheck" "$@"')
        self.on_path("gh", 'cat > "$HOME/body"')
        self.configure(require=["tests"])
        hook, table = RECIPES[-2:]
        self.user(hook)
        self.assertIn(
            "push failed",
            self.agent.turn(
                HARMLESS,
                COMMIT,
                "git push",
                reply="I cannot run the tests here, as they need a key.",
            ),
        )
        self.assertIn("· pushed", self.agent.turn(HARMLESS, TESTS, COMMIT, "git push"))
        self.user(table)
        self.assertIn("| tests | `unittest 2 passed` |", (self.home / "body").read_text())

    def test_status_in_a_session_is_no_run(self):
        self.on_path("backcheck", f'exec "{sys.executable}" "{ROOT}/lib/backcheck" "$@"')
        self.agent.turn(TESTS, HARMLESS, "backcheck status --json")
        self.assertIn("not rerun", self.status()[1])
