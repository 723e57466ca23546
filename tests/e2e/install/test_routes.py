"""Every way of installing, each followed by a catch in the real Claude Code."""

import json
import os
import shutil
import zipfile
from functools import partial

from tests import ROOT
from tests.support import claude_harness
from tests.support.home import CLAIM, HomeTest, copy_source, needs, needs_program, powershell
from tests.support.served import git_url, serve

WHEELS = os.environ.get("BACKCHECK_WHEELS", "")
OFFLINE = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": os.path.abspath(WHEELS)}
needs_wheels = needs(WHEELS, "BACKCHECK_WHEELS does not name a folder with pip and setuptools")


@claude_harness.needs_cli
class RouteTest(HomeTest):
    def session(self):
        """The agent writes a file and makes a false claim. Returns the requests that it sent."""
        write = claude_harness.tool(
            "Write", file_path=str(self.project / "tax.py"), content="RATE = 2\n"
        )
        replies = [write, CLAIM, "I have not run the tests."]
        result = claude_harness.run(
            self.root, replies, ["Fix it."], args=["--allowedTools", "Write"]
        )
        self.assertEqual(result.returncode, 0, result.stderr)
        self.transcript = result.transcript_path.read_text(encoding="utf-8")
        self.assertNotIn("hook_non_blocking_error", self.transcript)
        return json.dumps(result.requests[-1])

    def assert_caught_once(self):
        sent = self.session()
        self.assertIn("backcheck: you wrote", sent)
        self.assertEqual(self.transcript.count('"hook_blocking_error"'), 1)
        return sent

    def claude(self, *words):
        offline = ["unshare", "-n" if os.geteuid() == 0 else "-rn"]
        cli = os.path.abspath(os.environ["CLAUDE_CLI"])
        return self.call(*offline, cli, *words, **claude_harness.scratch_env(self.root))

    def test_install_sh_from_a_clone(self):
        self.program("claude", f'exec "{os.path.abspath(os.environ["CLAUDE_CLI"])}" "$@"')
        self.call(ROOT / "install.sh", "--skip-tests")
        self.assertIn("PostToolBatch", self.commands())
        self.assertIn("check instead of guessing", self.assert_caught_once())

    def test_curl_pipe_with_an_archive(self):
        url = serve(self)
        pipeline = f"curl -fsS {url}/install.sh | sh -s -- --skip-tests"
        self.call("sh", "-c", pipeline, BACKCHECK_SOURCE=f"{url}/source.tar.gz")
        self.assert_caught_once()

    @needs_program("pwsh")
    def test_irm_and_iex(self):
        url = serve(self)
        line = f"irm {url}/install.ps1 | iex"
        self.call(*powershell(self), "-Command", line, BACKCHECK_SOURCE=f"{url}/source.zip")
        self.assert_caught_once()

    @needs_wheels
    def test_pip_with_a_wheel(self):
        folder, source = self.root.parent / "venv", copy_source(self.root.parent / "source")
        python = os.path.realpath(self.bin / "python3")
        self.call(python, "-m", "venv", "--without-pip", folder)
        pip = partial(self.call, python, "-m", "pip")
        self.env.update(OFFLINE, PATH=f"{folder / 'bin'}:{self.env['PATH']}")
        self.write(source / "lib" / "backcheck" / "new" / "data.jsonl", "{}")
        pip("wheel", "--no-deps", "--wheel-dir", self.root.parent, source)
        (wheel,) = self.root.parent.glob("backcheck-*.whl")
        with zipfile.ZipFile(wheel) as archive:
            packed = {name for name in archive.namelist() if name.startswith("backcheck/")}
        self.assertIn("backcheck/new/data.jsonl", packed)
        self.assertFalse([name for name in packed if "__pycache__" in name])
        pip("--python", folder, "install", wheel)
        self.write(self.settings, self.call("backcheck", "install", "--print"))
        self.assert_catches()
        self.assertIn("fact-gate", self.call("backcheck", "demo"))
        self.call("backcheck", "install")
        self.assertFalse(self.launcher.exists())
        shutil.rmtree(folder)
        self.assertNotIn(str(folder), self.settings.read_text())
        self.assert_caught_once()

    @needs_wheels
    @needs_program("pipx")
    def test_pipx_with_a_git_url(self):
        self.env.update(
            OFFLINE, PIPX_HOME=str(self.root.parent / "pipx"), PIPX_DEFAULT_BACKEND="pip"
        )
        self.call(shutil.which("pipx"), "install", "git+" + git_url(self))
        self.call("backcheck", "install")
        self.assertTrue(self.launcher.is_symlink())
        self.assert_caught_once()

    def test_the_marketplace(self):
        self.claude("plugin", "marketplace", "add", copy_source(self.root / "market"))
        self.claude("plugin", "install", "backcheck@backcheck")
        self.assert_caught_once()
        (plugin,) = self.config.glob("plugins/cache/backcheck/backcheck/*")
        self.assertIn("the plugin backcheck@backcheck", self.backcheck("doctor", source=plugin))
        self.assertIn("registered twice", self.backcheck("install"))

    def test_the_plugins_receipt_is_this_sessions(self):
        write = claude_harness.tool(
            "Write", file_path=str(self.project / "tax.py"), content="R = 2\n"
        )
        replies, prompts = [write, "Written.", "Shown."], ["Fix it.", "/backcheck:receipt"]
        options = {"plugin_dir": ROOT, "args": ["--allowedTools", "Write"]}
        result = claude_harness.run(self.root, replies, prompts, **options)
        self.assertIn("1 file changed", json.dumps(result.requests[-1]["messages"]))

    def test_by_hand(self):
        source = copy_source(self.root / "any name")
        self.write(self.settings, self.backcheck("install", "--print", source=source))
        self.assert_caught_once()
        self.backcheck("doctor")

    def test_project_scope_alone_then_beside_user_scope_then_without_backcheck(self):
        self.write(self.project / "AGENTS.md", "Indent with tabs.")
        self.backcheck("install", "--scope", "project")
        sent = self.assert_caught_once()
        self.assertIn("check instead of guessing", sent)
        self.assertIn("Indent with tabs.", sent)
        self.backcheck("install")
        self.assert_caught_once()
        shutil.rmtree(self.config)
        self.assertNotIn("backcheck: you wrote", self.session())

    def test_settings_as_windows_saves_them(self):
        for encoding in ("utf-8", "utf-16-le"):
            self.write(self.settings, '\ufeff{\r\n\t"env": {"A": "é"}\r\n}\r\n'.encode(encoding))
            self.backcheck("install")
            self.assert_caught_once()
