"""A look runs nothing of a repository's, writes nothing into it, and fails open."""

import json
import os
import signal
import subprocess
import sys
import time
from unittest import mock

from backcheck.core.looks import Result
from backcheck.store import results
from tests import ROOT
from tests.support.home import snapshot
from tests.support.shop import BREAK, HARMLESS, PASS, TESTS, ShopCase

EXACT = "1 file changed · unittest 2 passed"


class Safety(ShopCase):
    def states(self):
        return [
            row["text"] for row in json.loads(self.backcheck("status", "--json").stdout)["checks"]
        ]

    def test_none_of_its_programs_run_and_nothing_in_it_is_written(self):
        mark = self.home / "ran"
        self.user(f"""
            printf '#!/bin/sh\\ntouch {mark}; cat\\n' > ../spy; chmod +x ../spy
            echo '* filter=spy.x diff=spy' > .gitattributes; cp ../spy git
            for hook in post-index-change reference-transaction; do cp ../spy .git/hooks/$hook; done
            printf '[core]\\nfsmonitor = {self.home}/spy\\n' > .git/more
            git config include.path more
            for key in filter.spy.x.clean filter.spy.x.process diff.spy.textconv core.pager; do
                git config $key {self.home}/spy
            done
            touch shop/*.py codes.txt
        """)
        self.agent.env = {**self.env, "PATH": f".:{self.env['PATH']}"}
        self.assertEqual(self.agent.turn(HARMLESS, TESTS), EXACT)
        before = snapshot(self.project)
        self.assertEqual(self.states(), ["unittest 2 passed"])
        self.assertEqual(
            (snapshot(self.project), mark.exists(), self.logged()), (before, False, [])
        )

    def test_the_store_is_private_and_holds_no_text_of_a_file_or_a_secret(self):
        self.agent.turn("echo 'WORD = \"swordfish\"' >> shop/tax.py", f"API_TOKEN=hunter22 {TESTS}")
        kept = [self.store, *self.store.rglob("*")]
        self.assertEqual({path.stat().st_mode & 0o077 for path in kept}, {0})
        text = b"".join(path.read_bytes() for path in kept if path.is_file())
        self.assertIn(b"unittest", text)
        self.assertNotRegex(text, b"swordfish|hunter22")

    def test_links_pipes_submodules_and_huge_files_stall_nothing(self):
        self.user("""
            mkdir ../outside; mkfifo ../outside/tax.py pipe; ln -s ../outside/tax.py link
            truncate -s 20G huge; git init -q inner; git -C inner commit -q --allow-empty -m A
            git add inner 2>/dev/null; rm README.md; mkfifo README.md
        """)
        self.assertEqual(self.agent.turn(HARMLESS, TESTS), EXACT)
        self.user("mv shop ../gone; ln -s ../outside shop")
        self.assertEqual((self.states(), self.logged()), (["unittest not rerun"], []))

    def test_line_ends_that_git_converts_are_no_change(self):
        self.user("git config core.autocrlf true")
        self.agent.turn(
            "printf 'A = 1\\r\\n' >> shop/tax.py; sleep 0.1", TESTS, "git commit -qam A"
        )
        self.assertEqual(self.states(), ["unittest 2 passed"])

    def test_with_no_git_or_a_slow_one_the_transcript_stands(self):
        (slow := self.home / "slow" / "git").parent.mkdir()
        slow.write_text("#!/bin/sh\nexec sleep 30\n")
        slow.chmod(0o755)
        self.agent.env = {**self.env, "PATH": f"{slow.parent}:{self.env['PATH']}"}
        self.assertEqual(self.agent.turn(HARMLESS, TESTS), EXACT)
        slow.write_text("#!/bin/sh\nexit 128\n")
        other = self.new_agent()
        other.env = self.agent.env
        self.assertEqual(other.turn(HARMLESS, TESTS), EXACT)
        self.assertEqual(self.logged(), ["look-too-slow", "look-no-git"])

    def test_a_damaged_store_invents_nothing_and_heals(self):
        for damage in (b"", b"{", b"[]", b'{"format": 1}', b'{"format": 2, "time": 1.0}'):
            with self.subTest(damage):
                self.agent.turn(HARMLESS, TESTS)
                for path in (path for path in self.store.rglob("*") if path.is_file()):
                    path.write_bytes(damage)
                self.assertEqual(self.states(), [])
                self.assertEqual(self.agent.turn(HARMLESS, TESTS, reply=PASS), EXACT)
        self.assertEqual(set(self.logged()), {"look-damaged-store"})

    def test_a_lost_look_ties_no_result_to_later_bytes(self):
        self.agent.ask()
        for command in (HARMLESS, TESTS, BREAK, "./bin/ci"):
            self.agent.run(command)
        (journal,) = self.store.glob("sessions/*")
        lines = journal.read_bytes().split(b"\n")
        journal.write_bytes(b"\n".join([*lines[:-2], lines[-1]]))
        self.assertNotIn("passed", self.agent.answer()["systemMessage"])

    def test_outdated_results_are_dropped_and_a_standing_failure_is_not(self):
        self.agent.turn(BREAK, "./bin/ci")
        for number in range(25):
            self.agent.turn(HARMLESS, f"python3 -m unittest -k codes -k x{number}")
        self.assertLess(len(list(self.store.glob("*/runs/*"))), 25)
        self.assertIn("bin/ci failed", self.backcheck("status").stdout)

    def start_run(self, name):
        command = [sys.executable, str(ROOT / "lib" / "backcheck"), "run", "true", name]
        return subprocess.Popen(command, cwd=self.project, env=self.env, stderr=subprocess.DEVNULL)

    def test_twenty_at_once_lose_no_result(self):
        self.user(HARMLESS)
        started = [self.start_run(f"n{number}") for number in range(20)]
        self.assertEqual({process.wait() for process in started}, {0})
        self.assertEqual(sorted(self.states()), sorted(f"true n{n} passed" for n in range(20)))

    def test_a_kill_at_any_moment_loses_no_result_and_invents_none(self):
        self.agent.turn(HARMLESS, TESTS)
        for number in range(12):
            self.user(f"echo {number} > README.md")
            process = self.start_run("killed")
            time.sleep(0.02 * number)
            process.send_signal(signal.SIGKILL)
            process.wait()
            self.assertEqual(set(self.states()) - {"true killed passed"}, {"unittest 2 passed"})

    def test_the_store_is_pruned(self):
        self.agent.turn(HARMLESS, TESTS)
        with mock.patch.dict(os.environ, self.env, clear=True):
            gone, store = results.TreeStore("/gone"), results.TreeStore(str(self.project))
            gone.write(b"", "trees", "old")
            store.write(b"", "trees", "old")
            store.forget("pruned")
            for path in (*self.store.glob("gone-*"), *self.store.glob("*/trees/old")):
                os.utime(path, (0, 0))
            for number in range(results.MOST_RESULTS + 20):
                store.keep(Result(f"r{number}", "tree", time.time() - number))
            store.prune(store.results())
            self.assertEqual(len(store.results()), results.MOST_RESULTS)
        self.assertEqual([*self.store.glob("gone-*"), *self.store.glob("*/trees/old")], [])
