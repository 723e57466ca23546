"""install.sh and install.ps1, held to the same behaviour."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import unittest

from backcheck import hosts
from backcheck.hosts.setups import commands
from tests import ROOT
from tests.support.home import QUICK_TEST, HomeTest, copy_source, needs_program, powershell
from tests.support.served import git_url, serve

WAITING_TESTS = """
import os, time, unittest
class Quick(unittest.TestCase):
    def test_first(self):
        pass
    def test_second(self):
        deadline = time.time() + 60
        while not os.path.exists(os.environ["SEEN"]):
            self.assertLess(time.time(), deadline)
            time.sleep(0.01)
"""


class EitherScript:
    def script(self, source, *words, **more):
        return self.call(*self.launch(source), *words, **more)

    def clone(self, *, passes=True):
        source = copy_source(self.root / "clone")
        self.write(source / "tests" / "quick.py", QUICK_TEST.replace("(True", f"({passes}"))
        return source

    def test_it_tests_then_installs_then_uninstalls(self):
        source = self.clone()
        self.assertIn(
            "1 test passed",
            self.script(
                source, "--scope", "local", "--no-rule", CLAUDE_CONFIG_DIR=str(self.config)
            ),
        )
        self.assert_catches(self.project / ".claude" / "settings.local.json")
        self.assertEqual(os.listdir(self.project), [".claude"])
        self.script(source, "--uninstall")
        self.assertEqual(self.state(), {})

    def test_the_host_and_the_rule_are_passed_on(self):
        self.script(ROOT, "--skip-tests", "--host", "gemini", "--no-rule")
        self.assertEqual(os.listdir(self.home / ".gemini"), ["settings.json"])
        self.script(ROOT, "--skip-tests", "--host=gemini", "--rule")
        self.assertTrue((self.home / ".gemini" / "GEMINI.md").exists())
        self.script(ROOT, "--uninstall", "--host", "gemini")
        self.assertEqual(self.state(), {})

    def test_progress_shows_while_the_tests_run(self):
        source, seen = self.clone(), self.root / "seen"
        self.write(source / "tests" / "quick.py", WAITING_TESTS)
        command = [*self.launch(source), "--test-only"]
        environment = {**self.env, "SEEN": str(seen)}
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as running:
            while running.stdout.read(1) not in (b".", b""):
                pass
            seen.touch()
            self.assertIn(b"2 tests passed", running.stdout.read())

    def test_failing_tests_change_nothing(self):
        source = self.clone(passes=False)
        self.assertIn("on purpose", self.script(source, status=1))
        self.script(source, "--test-only", status=1)
        self.assertEqual(self.state(), {})
        self.assertIn("would write", self.script(source, "--skip-tests", "--dry-run"))

    def test_some_options_install_nothing(self):
        source = self.clone()
        for option, said in (
            ("--test-only", "1 test passed"),
            ("--dry-run", "would write"),
            ("--demo", "fact-gate"),
            ("--help", "--uninstall"),
        ):
            with self.subTest(option):
                self.assertIn(said, self.script(source, option))
                self.assertEqual(self.state(), {})

    def test_bad_options_are_named(self):
        for words, said in (
            (["--unistall"], "unknown option --unistall"),
            (["--scope"], "--scope needs a value"),
            (["--scope=team"], "must be user, project or local"),
            (["--host", "cortex"], "must be claude, codex, copilot or gemini"),
            (["--demo", "--uninstall"], "--demo and --uninstall"),
        ):
            with self.subTest(words):
                self.assertIn(said, self.script(ROOT, *words, status=self.USAGE_STATUS))
        self.assertEqual(self.state(), {})

    def test_the_installers_refusal_is_passed_on(self):
        self.write(self.settings, "{,}")
        self.assertIn("line 1, column 2", self.script(ROOT, "--skip-tests", status=1))

    def test_a_stub_is_passed_over_and_a_shim_is_seen_through(self):
        real = os.path.realpath(sys.executable)
        self.program("python3", "echo 'Python was not found' >&2; exit 49")
        self.program("python", f'exec {shlex.quote(real)} "$@"')
        self.env["PATH"] = str(self.bin)
        for tool in ("dirname", "mktemp", "rm"):
            (self.bin / tool).symlink_to(shutil.which(tool))
        self.script(ROOT, "--skip-tests")
        self.assertTrue(self.commands()["Stop"].startswith(f'"{real}" '), self.commands())

    def test_no_python_is_an_error(self):
        stub = str(self.program("stub", "exit 49"))
        self.assertIn("Python 3.9", self.script(ROOT, status=1, BACKCHECK_PYTHON=stub))

    @needs_program("git")
    def test_piped_from_each_kind_of_source(self):
        url = serve(self)
        self.piped(url, "--skip-tests", "--from", f"{url}/source.tar.gz")
        self.assert_catches()
        self.piped(url, "--uninstall")
        for source in (f"{url}/source.zip?token=1", git_url(self)):
            said = self.piped(url, "--skip-tests", "--dry-run", "--from", source)
            self.assertIn("would write", said)
        self.assertEqual(self.state(), {})

    def test_a_source_that_is_cut_off_missing_or_wrong_changes_nothing(self):
        url, served = serve(self), self.root / "served"
        whole = (served / "source.tar.gz").read_bytes()
        self.write(served / "short.tar.gz", whole[: len(whole) // 2])
        shutil.make_archive(str(served / "other"), "zip", ROOT / "hooks")
        for source, said in (
            (f"{url}/source.tar.gz?half", "Nothing was changed"),
            (f"{url}/short.tar.gz", "not a whole archive"),
            (f"{url}/missing.zip", "could not download"),
            (f"{url}/other.zip", "does not hold backcheck"),
            (str(self.root / "no.git"), "could not clone"),
            ("", "BACKCHECK_SOURCE"),
        ):
            with self.subTest(source):
                self.assertIn(said, self.piped(url, status=1, BACKCHECK_SOURCE=source))
                self.assertEqual(self.state(), {})


@needs_program("curl")
class ShellTest(EitherScript, HomeTest):
    USAGE_STATUS = 2

    def launch(self, source):
        return [source / "install.sh"]

    def piped(self, url, *words, **more):
        pipeline = f"curl -fsS {url}/install.sh | sh -s -- {shlex.join(words)}"
        return self.call("sh", "-c", pipeline, **more)

    def test_a_script_that_is_cut_off_anywhere_does_nothing(self):
        text = (ROOT / "install.sh").read_text().rstrip()
        for end in (*range(0, len(text), 97), *range(len(text) - 30, len(text))):
            said = self.call("sh", stdin=text[:end], status=None, BACKCHECK_SOURCE=str(ROOT))
            self.assertNotIn("quick tests", said)
        self.assertEqual(self.state(), {})

    def test_tests_that_fill_the_disk_say_only_that(self):
        source = self.clone()
        self.write(source / "tests" / "quick.py", "open('/dev/full', 'wb', 0).write(b'x')")
        said = self.script(source, status=1).splitlines()
        failed = "backcheck: the tests failed. Nothing was changed."
        self.assertEqual(said[2:], ["  The disk is full.", failed])

    def test_the_real_quick_tests_pass_in_the_temporary_folder(self):
        self.assertRegex(self.script(ROOT, "--test-only"), r"\d\d+ tests passed")


@needs_program("pwsh")
class PowerShellTest(EitherScript, HomeTest):
    USAGE_STATUS = 1

    def launch(self, source):
        return [*powershell(self), "-File", source / "install.ps1"]

    def piped(self, url, *words, **more):
        fetch = f"irm {url}/install.ps1"
        quoted = " ".join("'" + word.replace("'", "''") + "'" for word in words)
        line = f"& ([scriptblock]::Create(({fetch}))) {quoted}" if words else f"{fetch} | iex"
        line = f'try {{ {line} }} catch {{ Write-Host "$_"; exit 1 }}'
        return self.call(*powershell(self), "-Command", line, **more)

    def test_powershell_spellings_work(self):
        line = "& $env:SCRIPT -SkipTests -DryRun -Scope Local"
        said = self.call(*powershell(self), "-Command", line, SCRIPT=str(ROOT / "install.ps1"))
        self.assertIn("settings.local.json", said)

    def test_iex_leaves_the_session_open_and_as_it_was(self):
        self.env.update(SCRIPT=str(ROOT / "install.ps1"), BACKCHECK="mine")
        line = (
            "try { Get-Content -Raw $env:SCRIPT | iex } catch { Write-Host $_ };"
            '"[$env:BACKCHECK|$env:CLAUDE_CONFIG_DIR|$Python|$ErrorActionPreference|$PWD]"'
        )
        source = str(self.clone(passes=False))
        said = self.call(*powershell(self), "-Command", line, BACKCHECK_SOURCE=source)
        self.assertIn("the tests failed", said)
        self.assertIn(f"[mine|||Continue|{self.project}]", said)

    def test_a_script_that_is_cut_off_anywhere_does_not_parse(self):
        line = (
            "$text = (Get-Content -Raw $env:SCRIPT).TrimEnd(); $errors = $null;"
            "($text.IndexOf('($true)') + 1)..($text.Length - 1) | Where-Object {"
            " $_ % 13 -eq 0 -or $_ -gt $text.Length - 30 } | Where-Object {"
            " $null = [Management.Automation.Language.Parser]::ParseInput("
            " $text.Substring(0, $_), [ref]$null, [ref]$errors); -not $errors }"
        )
        said = self.call(*powershell(self), "-Command", line, SCRIPT=str(ROOT / "install.ps1"))
        self.assertEqual(said, "")

    def test_it_has_nothing_that_needs_powershell_7(self):
        self.assertTrue((ROOT / "install.ps1").read_bytes().isascii())
        line = (
            "$tokens = $null; $null = [Management.Automation.Language.Parser]::ParseFile("
            "$env:SCRIPT, [ref]$tokens, [ref]$null); $tokens.Kind"
        )
        kinds = self.call(*powershell(self), "-Command", line, SCRIPT=str(ROOT / "install.ps1"))
        self.assertIn("Function", kinds)
        self.assertNotRegex(kinds, r"AndAnd|OrOr|Question|Clean")

    def test_the_windows_hook_command_runs_in_both_shells(self):
        python = str(self.bin / "python3")
        for folder, expected in ((ROOT / "hooks", "block"), (self.root / "gone", None)):
            command = commands.personal(python, str(folder), "stop.py", windows=True)
            for shell in (["sh", "-c"], [*powershell(self), "-Command"]):
                done = subprocess.run(
                    [*shell, command],
                    input=self.false_claim().encode(),
                    capture_output=True,
                    env=self.env,
                    check=True,
                )
                self.assertEqual(json.loads(done.stdout or "{}").get("decision"), expected)


class AddressTest(unittest.TestCase):
    def test_both_scripts_have_the_same_default_source(self):
        texts = [(ROOT / name).read_text() for name in ("install.sh", "install.ps1")]
        first, second = (re.findall(r"DEFAULT_SOURCE ?= ?'(.*)'", text) for text in texts)
        self.assertEqual((first, len(first)), (second, 1))

    def test_both_scripts_take_every_host(self):
        for name, form in (("install.sh", "--host={}"), ("install.ps1", "'{}'")):
            for host in hosts.HOOKED:
                self.assertIn(form.format(host), (ROOT / name).read_text())
