"""What only a process can show of `audit` and `stats`: workers, signals, pipes and terminals."""

import json
import os
import select
import signal
import subprocess
import unittest
from pathlib import Path

from tests import ROOT
from tests.support.scratch import COMMAND, GUESS, STALE_CLAIM, ScratchHome

# Python loads this in the command and in each worker, however that was started. There are two,
# whatever the machine. Reading a session named "fatal" kills one, "flaky" does so once, and "slow"
# announces itself and then outlasts the test. With a file named "stall", a worker's start does so.
SITE = """
import multiprocessing, os, signal, sys, time
from backcheck.audit import replay, workers

def settings_of(account, *rest, real=replay._settings_of):
    name = account.session.name
    assert multiprocessing.parent_process(), "no worker took it"
    if name == "fatal" or (name == "flaky" and not os.path.exists("died")):
        open("died", "w").close()
        os.kill(os.getpid(), 9)
    if name == "slow":
        print("reading", file=sys.stderr, flush=True)
        time.sleep(600)
    return real(account, *rest)

def stall():
    if os.path.exists("stall"):
        os.write(2, b"starting\\n")
        time.sleep(600)

# As at a terminal, though the tests may be a background job, which inherits an ignored SIGINT.
signal.signal(signal.SIGINT, signal.default_int_handler)
multiprocessing.set_start_method(os.environ["START_METHOD"])
workers.worth_starting, replay._settings_of = lambda _: 2, settings_of
if "--multiprocessing-fork" in sys.argv:  # how a spawned worker is started
    stall()
elif os.name == "posix":
    os.register_at_fork(after_in_child=stall)
"""
posix = unittest.skipUnless(os.name == "posix", "needs fork and signals")


class SpawnedWorkers(ScratchHome):
    """As on macOS and Windows."""

    METHOD = "spawn"

    def start(self, *arguments):
        (self.home / "sitecustomize.py").write_text(SITE)
        path = os.pathsep.join(map(str, (self.home, ROOT / "lib")))
        process = subprocess.Popen(
            [*COMMAND, *arguments],
            cwd=self.home,
            env=self.environment(PYTHONPATH=path, START_METHOD=self.METHOD),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            start_new_session=True,
        )
        self.addCleanup(process.kill)
        return process

    def audit(self):
        process = self.start("audit", "--json")
        output, errors = process.communicate(timeout=120)
        found = [Path(json.loads(line)["file"]).stem for line in output.splitlines()]
        return found, errors, process.returncode

    def test_findings_come_in_order_and_copies_count_once(self):
        paths = [self.session(name, *STALE_CLAIM) for name in "abcde"]
        self.fork(paths[1], "fork", *GUESS)
        (self.home / "shop" / ".claude").mkdir(parents=True)
        (self.home / "shop" / ".claude" / "backcheck.json").write_text("{")
        for name in "xy":
            self.session(name, *STALE_CLAIM, cwd=(self.home / "shop").as_posix())
        found, errors, status = self.audit()
        self.assertEqual((found, status), ([*"abcdexy", "fork"], 1))
        self.assertRegex(errors, r"\A.*backcheck\.json.*\n\Z")

    def test_a_worker_that_dies_once_costs_nothing(self):
        for name in ("a", "flaky", "z"):
            self.session(name, *STALE_CLAIM)
        self.assertEqual(self.audit(), (["a", "flaky", "z"], "", 1))
        self.assertTrue((self.home / "died").exists())

    def test_a_session_that_kills_its_worker_is_named_and_the_rest_is_read(self):
        for name in ("a", "b", "fatal", "y", "z"):
            self.session(name, *STALE_CLAIM)
        found, errors, status = self.audit()
        self.assertEqual((found, status), (list("abyz"), 2))
        self.assertRegex(errors, r"\Abackcheck: \S+fatal\.jsonl: .* died.*\n\Z")

    @posix
    def test_a_signal_ends_the_workers_too_and_prints_nothing(self):
        for name in ("a", "slow", "z"):
            self.session(name, *STALE_CLAIM)
        for send, number, status in (
            (os.kill, signal.SIGTERM, 143),
            (os.killpg, signal.SIGTERM, 143),
            (os.killpg, signal.SIGINT, 130),
        ):
            with self.subTest(send=send.__name__, signal=number):
                process = self.start("stats")
                self.assertEqual(process.stderr.readline(), "reading\n")
                send(process.pid, number)
                # The pipes close only when every worker has gone.
                self.assertEqual(process.communicate(timeout=60), ("", ""))
                self.assertEqual(process.returncode, status)

    @posix
    def test_a_signal_passes_over_a_worker_that_is_still_starting(self):
        self.session("one", *STALE_CLAIM)
        (self.home / "stall").touch()
        for number in (signal.SIGINT, signal.SIGTERM):
            process = self.start("stats")
            self.assertEqual(process.stderr.readline(), "starting\n")
            # The command is held, so that the worker has time to react before it ends.
            os.kill(process.pid, signal.SIGSTOP)
            os.killpg(process.pid, number)
            select.select([process.stderr], [], [], 0.5)
            os.kill(process.pid, signal.SIGCONT)
            self.assertEqual(process.communicate(timeout=60), ("", ""))
            self.assertEqual(process.returncode, 128 + number)

    @posix
    def test_workers_do_not_outlive_a_killed_command(self):
        self.session("slow", *STALE_CLAIM)
        process = self.start("stats")
        self.assertEqual(process.stderr.readline(), "reading\n")
        process.kill()
        self.assertNotIn("Traceback", process.communicate(timeout=60)[1])


@posix
class ForkedWorkers(SpawnedWorkers):
    METHOD = "fork"


class Output(ScratchHome):
    @unittest.skipUnless(os.path.exists("/dev/full"), "needs a full disk")
    def test_a_full_disk_gets_one_line(self):
        self.session("one", *GUESS)
        for command in ("audit", "stats --json", "doctor", "--version"):
            with self.subTest(command), open("/dev/full", "wb") as full:
                done = subprocess.run(
                    [*COMMAND, *command.split()],
                    cwd=self.home,
                    env=self.environment(),
                    stdout=full,
                    stderr=subprocess.PIPE,
                )
                expected = (b"backcheck: No space left on device\n", 2)
                self.assertEqual((done.stderr, done.returncode), expected)

    @posix
    def test_a_disk_that_fills_keeps_the_earlier_page_and_no_draft(self):
        text = self.session("one", *GUESS * 20).read_text(encoding="utf-8")
        (self.home / "tmp").mkdir()
        (page := self.home / "tmp" / "page.html").write_text("earlier")
        for arguments in (["stats", "--html", page], ["audit", "-"]):
            with self.subTest(arguments[0]):
                done = subprocess.run(
                    ["sh", "-c", 'ulimit -f 4; exec "$@"', "sh", *COMMAND, *arguments],
                    env=self.environment(TMPDIR=str(page.parent), PYTHONDONTWRITEBYTECODE="1"),
                    input=text,
                    capture_output=True,
                    encoding="utf-8",
                )
                self.assertRegex(done.stderr, r"\Abackcheck: .*File too large\n\Z")
                self.assertEqual((done.returncode, os.listdir(page.parent)), (2, [page.name]))
        self.assertEqual(page.read_text(), "earlier")

    def test_standard_input_leaves_no_copy_behind(self):
        text = self.session("one", *STALE_CLAIM).read_text(encoding="utf-8")
        (self.home / "tmp").mkdir()
        done = self.run_command("audit", "--json", "-", stdin=text, TMPDIR=str(self.home / "tmp"))
        self.assertEqual((json.loads(done.stdout)["file"], done.returncode), ("-", 1))
        self.assertEqual(os.listdir(self.home / "tmp"), [])

    def test_a_closed_pipe_is_quiet(self):
        self.session("one", *GUESS)
        reader, writer = os.pipe()
        os.close(reader)
        with open(writer, "wb") as pipe:
            done = subprocess.run(
                [*COMMAND, "audit"], env=self.environment(), stdout=pipe, stderr=subprocess.PIPE
            )
        self.assertEqual(done.stderr, b"")

    @unittest.skipUnless(hasattr(os, "openpty"), "needs a pseudo-terminal")
    def test_a_terminal_gets_progress_and_colour(self):
        self.session("one", *GUESS)
        coloured, plain = self.on_terminal(), self.on_terminal(NO_COLOR="1")
        self.assertIn(b"\x1b[33mhedge/unread", coloured)
        self.assertIn(b"Reading session 1 of 1", plain)
        self.assertNotIn(b"\x1b", plain)

    def on_terminal(self, **environment):
        ours, theirs = os.openpty()
        self.addCleanup(os.close, theirs)
        with open(ours, "rb", buffering=0) as screen:
            command, environment = [*COMMAND, "audit"], self.environment(**environment)
            with subprocess.Popen(command, env=environment, stdout=theirs, stderr=theirs):
                pass
            os.write(theirs, b"(end)")
            shown = b""
            while not shown.endswith(b"(end)"):
                shown += screen.read(4096)
        return shown
