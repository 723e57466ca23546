"""What each hook costs, in bare interpreter starts.

    python3 -m tests.bench.hooks [--rounds N] [--copy FOLDER] [--hosts | --corpus FOLDER]

Each figure is whole-process CPU time (user and system) divided by that of
`python3 -I -S -c pass`. The two are run in turn on one core, so that its load and speed hit both.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from backcheck.core.model import Reply
from backcheck.hosts.claude.archive import Replay
from tests import ROOT
from tests.support.hooks import SCRIPTS
from tests.support.sessions import CWD, SESSION, Writer, bash, edit, prompt, read, say
from tests.support.writers import HOOKED

PYTHON = [sys.executable, "-I", "-S"]
SIZES_MB = (0.1, 10, 100)
SOURCE = "\n".join(f"{n:6}\tdef rate_{n}(total): return round(total * 0.{n}, 2)" for n in range(60))
GREEN = bash("python -m pytest -q 2>&1 | tail -5", "." * 48 + " [100%]\n48 passed in 1.92s")
WORK = [
    read("shop/tax.py", SOURCE),
    bash("grep -rn rate_ shop | head -20", "shop/tax.py:3:def rate_3(total):\n" * 20),
    edit("shop/tax.py"),
    read("shop/bill.py", SOURCE),
    edit("shop/bill.py"),
]
PLAIN = "The rounding now happens once, after the discount is applied."
CLAIM = f"{PLAIN} All 48 tests pass."
GUESS = "The rounding probably happens once, after the discount is applied."
LOOK = [WORK[0], WORK[1], WORK[3]]
SHIP = bash(
    "git commit -am 'Round once' && git push",
    "[main 3be91c4] Round once\n 2 files changed\nTo shop.git\n   1111111..3be91c4  main -> main",
)
NEVER_RAN = "Stop, claim with no run in the whole session"

# name -> (event, the steps of the last turn, its final message, what the hook must print).
# Before a call, the last step is the one that is about to run.
CASES = {
    "UserPromptSubmit": ("UserPromptSubmit", WORK, PLAIN, ""),
    "PreToolUse, a read": ("PreToolUse", [*WORK, GREEN, read("shop/cart.py")], "", ""),
    "PreToolUse, a command": ("PreToolUse", [*WORK, GREEN, edit("a.py"), WORK[1]], "", ""),
    "Stop, nothing to say after reads": ("Stop", [WORK[0], WORK[3]], PLAIN, ""),
    "Stop, nothing to say after a command": ("Stop", LOOK, PLAIN, ""),
    "Stop, a hedge word": ("Stop", LOOK, GUESS, ""),
    "Stop, a receipt": ("Stop", [*WORK, GREEN], PLAIN, "48 passed"),
    "Stop, true claim and a receipt": ("Stop", [*WORK, GREEN], CLAIM, "48 passed"),
    "The same, committed and pushed": ("Stop", [*WORK, GREEN, SHIP], f"{CLAIM} Pushed.", "3be91c4"),
    "Stop, stale claim": ("Stop", [GREEN, *WORK], CLAIM, "block"),
    NEVER_RAN: ("Stop", WORK, CLAIM, "backcheck"),
}


class Meter:
    def __init__(self, home, root=ROOT):
        self.home, self.root = home, root
        self.env = {"HOME": str(home), "CLAUDE_PLUGIN_ROOT": str(root)}
        self.env["PATH"] = str(Path(sys.executable).parent)

    def hook(self, event):
        return [*PYTHON, str(self.root / "hooks" / SCRIPTS[event])]

    def measure(self, command, stdin=b""):
        """CPU seconds, and what was printed."""
        pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
        with subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=quiet, env=self.env
        ) as child:
            child.stdin.write(stdin)
            child.stdin.close()
            output = child.stdout.read()
            _, child.returncode, usage = os.wait4(child.pid, 0)
        assert child.returncode == 0, command
        return usage.ru_utime + usage.ru_stime, output

    def bare(self):
        return self.measure([*PYTHON, "-c", "pass"])[0]

    def starts(self, command, stdin, rounds):
        self.measure(command, stdin)  # fills the bytecode cache
        ratios = (self.measure(command, stdin)[0] / self.bare() for _ in range(rounds))
        return statistics.median(ratios)

    def peak_mb(self, event, stdin, *flags):
        """Asked of the process itself: a child's own figure includes its parent's memory."""
        script = self.hook(event)[-1]
        code = f"import os; os._exit = id; __file__ = {script!r}; exec(open(__file__).read())\n"
        code += "print([l for l in open('/proc/self/status') if 'VmHWM' in l][0])"
        return int(self.measure([*PYTHON, "-c", code, *flags], stdin)[1].split()[-2]) / 1024


def registered(event):
    hooks = json.loads((ROOT / "hooks.json").read_text())["hooks"]
    return ["/bin/sh", "-c", hooks[event][0]["hooks"][0]["command"]]


def payload(event, transcript, message, call=GREEN):
    fields = {"session_id": SESSION, "transcript_path": str(transcript), "cwd": CWD}
    fields.update(hook_event_name=event, last_assistant_message=message, prompt="Go on.")
    fields.update(tool_name=call["tool"], tool_input=call["input"], tool_use_id="toolu_next")
    return json.dumps(fields).encode()


def write_transcript(path, megabytes, earlier, steps, message):
    path.unlink(missing_ok=True)
    writer = Writer(path).play(prompt("Start."), say("Ready."))
    start, first = path.stat().st_size, writer.parent
    writer.play(prompt("Fix it."), *earlier, say(PLAIN))
    turn, last = path.read_bytes()[start:], writer.parent
    with path.open("ab") as file:  # copies of that turn, each a child of the one before
        for number in range(int(megabytes * 1e6 / len(turn))):
            parent, writer.parent = writer.parent, f"{number:036}"
            copy = turn.replace(last.encode(), writer.parent.encode())
            file.write(copy.replace(first.encode(), parent.encode()))
    writer.play(*last_turn(steps, message))


def last_turn(steps, message):
    return [prompt("Fix the rounding."), *([*steps, say(message)] if message else steps[:-1])]


def table(meter, rounds):
    sizes = " | ".join(f"{size} MB" for size in SIZES_MB)
    print(f"| Hook | {sizes} | As the plugin registers it | Peak MB |\n|---|---|---|---|---|---|")
    path = meter.home / "session.jsonl"
    for name, (event, steps, message, answers) in CASES.items():
        stdin, cells = payload(event, path, message, steps[-1]), []
        for size in SIZES_MB:
            write_transcript(
                path, size, WORK if name == NEVER_RAN else [*WORK, GREEN], steps, message
            )
            printed = meter.measure(meter.hook(event), stdin)[1].decode()
            assert answers in printed and bool(printed) == bool(answers), (name, printed)
            cells.append(meter.starts(meter.hook(event), stdin, rounds))
        cells += [meter.starts(registered(event), stdin, rounds), meter.peak_mb(event, stdin)]
        print(f"| {name} |", " | ".join(f"{cell:.1f}" for cell in cells), "|", flush=True)


def other_hosts(meter, rounds):
    """The same cases, on a 10 MB transcript of each other agent's."""
    print(f"| Hook | {' | '.join(HOOKED)} | Peak MB |\n" + "|---" * (len(HOOKED) + 2) + "|")
    for name, (event, steps, message, _) in CASES.items():
        cells, peaks = [], []
        for form in HOOKED.values():
            writer = form(meter.home)
            writer.path.unlink(missing_ok=True)
            earlier = WORK if name == NEVER_RAN else [*WORK, GREEN]
            writer.repeat(10, prompt("Fix it."), *earlier, say(PLAIN))
            writer.play(*last_turn(steps, message))
            if event == "Stop":
                fields = writer.stop(message)
            else:
                fields = writer.submit("Go on.") if message else writer.before(steps[-1])
            stdin, flags = json.dumps(fields).encode(), ["--host", writer.host]
            cells.append(meter.starts([*meter.hook(event), *flags], stdin, rounds))
            peaks.append(meter.peak_mb(event, stdin, *flags))
        print(f"| {name} |", " | ".join(f"{c:.1f}" for c in (*cells, max(peaks))), "|", flush=True)


def real_stops(meter, folder, count):
    """A seeded sample of final messages, each on its transcript as it stood then."""
    stops = [
        (path, step.line, step.text)
        for path in sorted(folder.rglob("*.jsonl"))
        for step, _ in Replay(str(path))
        if isinstance(step, Reply) and step.final
    ]
    cut, starts, peaks = meter.home / "cut.jsonl", [], []
    for path, line, text in sorted(random.Random(0).sample(stops, min(count, len(stops)))):
        cut.write_bytes(b"\n".join(path.read_bytes().split(b"\n")[:line]) + b"\n")
        starts.append(meter.starts(meter.hook("Stop"), payload("Stop", cut, text), rounds=3))
        peaks.append(meter.peak_mb("Stop", payload("Stop", cut, text)))
    print(f"{len(starts)} of {len(stops)} real stops: median, 90th and 99th percentile, most")
    for unit, values in (("starts", starts), ("MB", peaks)):
        cuts = statistics.quantiles(values, n=100)
        print(unit, *(f"{value:.1f}" for value in (cuts[49], cuts[89], cuts[98], max(values))))


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("--rounds", type=int, default=40)
    parser.add_argument("--copy", type=Path, default=ROOT, help="measure this copy of the code")
    parser.add_argument("--hosts", action="store_true", help="measure the other agents' hooks")
    parser.add_argument("--corpus", type=Path, help="measure real stops in these transcripts")
    parser.add_argument("--stops", type=int, default=1000)
    arguments = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as home:
        meter = Meter(Path(home), arguments.copy.resolve())
        start = statistics.median(meter.bare() for _ in range(20))
        print(f"Python {sys.version.split()[0]}; a bare start takes {start * 1000:.1f} ms")
        if arguments.corpus:
            real_stops(meter, arguments.corpus, arguments.stops)
        else:
            (other_hosts if arguments.hosts else table)(meter, arguments.rounds)
        assert not any(b'"fault"' in log.read_bytes() for log in meter.home.rglob("faults.log"))


if __name__ == "__main__":
    main()
