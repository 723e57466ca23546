"""A state folder that is hostile, contended or cut off in mid-write."""

import json
import os
import sys
import unittest

from backcheck.store import log
from tests.support.hooks import HookCase
from tests.support.sessions import SESSION, edit, prompt, say

GUESS = "The rate is probably set in `shop/config.py`."
BOTH = f"All tests pass. {GUESS}"
ASK = prompt("Where is the tax rate set?")
RUN_SCRIPT = "; import runpy, sys; runpy.run_path(sys.argv[1])"


@unittest.skipIf(sys.platform == "win32", "uses POSIX limits and signals")
class State(HookCase):
    def stop_after(self, preamble):
        """Start the Stop script in a process that has first run `preamble`."""
        self.writer.play(ASK, edit("shop/tax.py"), say(BOTH))
        stdin = json.dumps(self.payload("Stop", last_assistant_message=BOTH)).encode()
        return self.start("Stop", "-B", "-c", preamble + RUN_SCRIPT), stdin

    def test_any_session_id_stays_in_its_folder_and_apart_from_the_others(self):
        ids = ("../../x", "a/b", "a_b", "A/b", "..", "c:\\x", "\x00", "é" * 500)
        for number, session in enumerate(ids):
            self.stop(GUESS.replace("rate", f"rate{number}"), ASK, session_id=session)
        written = [path for path in self.home.rglob("*") if path.is_file()]
        self.assertEqual({path.parent for path in written}, {self.home, self.own / "signals"})
        for number, session in enumerate(ids):
            self.assertIn(f"rate{number} ", self.submit(session_id=session))

    def test_with_no_session_id_there_is_no_state(self):
        self.stop(GUESS, ASK, session_id=None)
        self.assertFalse(self.own.exists())

    def test_a_read_only_folder_does_not_cost_the_block(self):
        self.own.mkdir(parents=True, mode=0o500)
        self.home.chmod(0o755)
        # Root ignores modes, so it loads our code and then becomes someone else.
        preamble = (
            "import os, sys, pkgutil, runpy; sys.path.insert(0, sys.argv[1] + '/../../lib'); "
            "sys.path[0] = os.path.normpath(sys.path[0]); import backcheck; "
            "[__import__(m.name) for m in pkgutil.walk_packages(backcheck.__path__, 'backcheck.') "
            "if '__main__' not in m.name]; os.geteuid() or os.setuid(65534)"
        )
        self.assertIn("reason", self.finish(*self.stop_after(preamble)))
        self.assertEqual(list(self.own.iterdir()), [])

    def test_a_full_disk_does_not_cost_the_block_or_leave_a_fragment(self):
        preamble = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (5, 5))"
        self.assertIn("reason", self.finish(*self.stop_after(preamble)))
        self.assertEqual(list((self.own / "signals").iterdir()), [])

    def test_a_file_in_place_of_the_folder(self):
        self.own.parent.mkdir()
        self.own.write_text("")
        self.assertIn("reason", self.stop(BOTH, ASK, edit("shop/tax.py")))
        self.assertEqual(self.submit(), "")

    def test_a_corrupt_signal_is_dropped_and_the_next_one_works(self):
        path = self.own / "signals" / f"{SESSION}.json"
        path.parent.mkdir(parents=True)
        contents = (b"", b"\xff{", b"[]", b'{"quotes": 1}', b'{"quotes": "ab"}', b"[" * 10**5)
        spoilers = [lambda c=c: path.write_bytes(c) for c in contents]
        for spoil in (*spoilers, lambda: os.mkfifo(path), path.mkdir):
            spoil()
            self.assertEqual(self.submit(), "")
            self.stop(GUESS, ASK)
            self.assertIn("probably", self.submit())

    def test_a_pipe_in_place_of_the_config_or_the_log(self):
        self.own.mkdir(parents=True)
        os.mkfifo(self.own / "config.json")
        os.mkfifo(self.own / "faults.log")
        self.assertEqual(self.send("Stop", b"{"), {})
        self.assertIn("reason", self.stop(BOTH, edit("shop/tax.py")))

    def test_a_kill_in_mid_write_leaves_no_half_signal(self):
        process, stdin = self.stop_after(
            "import os; os.replace = lambda *_: os.kill(os.getpid(), 9)"
        )
        process.communicate(stdin)
        self.assertEqual(process.returncode, -9)
        self.assertEqual((self.submit(), self.logged()), ("", []))
        self.stop(GUESS, ASK)
        self.assertIn("probably", self.submit())

    def at_once(self, event, payloads):
        processes = [self.start(event) for _ in payloads]
        for process, payload in zip(processes, payloads):
            process.stdin.write(json.dumps(payload).encode())
            process.stdin.flush()
        for process in processes:  # each waits for the end of its input
            process.stdin.close()
            process.stdin = None
        return [self.finish(process) for process in processes]

    def test_sixteen_hooks_at_once_consume_a_signal_exactly_once(self):
        self.writer.play(ASK, say(GUESS))
        self.at_once("Stop", [self.payload("Stop", last_assistant_message=GUESS)] * 16)
        replies = self.at_once("UserPromptSubmit", [self.payload("UserPromptSubmit")] * 16)
        self.assertEqual((len(list(filter(None, replies))), self.logged()), (1, []))

    def test_sessions_side_by_side(self):
        self.writer.play(ASK, say(GUESS))
        ids = [f"session-{number}" for number in range(8)]
        stops = [self.payload("Stop", last_assistant_message=GUESS, session_id=i) for i in ids[:4]]
        self.at_once("Stop", stops)
        prompts = [self.payload("UserPromptSubmit", session_id=i) for i in ids]
        replies = self.at_once("UserPromptSubmit", prompts)
        self.assertEqual(list(map(bool, replies)), [True] * 4 + [False] * 4)

    def test_the_log_is_bounded_and_holds_no_message_text(self):
        self.own.mkdir(parents=True)
        (self.own / "faults.log").write_bytes(b"\n" * log.MOST_BYTES)
        for _ in range(2):
            self.send("Stop", b'{"secret words')
        self.assertEqual(self.logged(), ["JSONDecodeError"])
        self.assertNotIn("secret", "".join(path.read_text() for path in self.own.iterdir()))
