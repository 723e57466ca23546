"""What looking at a repository costs, in bare interpreter starts, as `hooks` measures them.

python3 -m tests.bench.repository [--rounds N] [--files N ...]
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests import ROOT
from tests.bench.hooks import CLAIM, GREEN, PLAIN, PYTHON, SOURCE, Meter
from tests.support.sessions import edit, read
from tests.support.shop import Agent, make_shop, shell

TURN = "All the hooks of a turn: three reads, an edit, a test run"


class Desk:
    """A session in a repository of so many files, whose hooks run as processes."""

    def __init__(self, home, files):
        self.meter, self.project = Meter(home), home / "shop"
        self.meter.env["PATH"] += os.pathsep + os.defpath
        make_shop(self.project, self.meter.env)
        for number in range(files):
            path = self.project / "src" / f"p{number // 400}" / f"m{number // 20}" / f"f{number}.py"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"{SOURCE}\nN = {number}\n")
        time.sleep(1)  # or git takes every file for one that may have changed since
        shell("git add -A && git -c gc.auto=0 commit -qm More", self.project, self.meter.env)
        self.agent = Agent(home, self.project, self.meter.env)
        self.config = home / ".claude" / "backcheck" / "config.json"
        self.installing = self.cost([*PYTHON, ROOT / "lib" / "backcheck", "install"])[0]
        os.chdir(self.project)

    def cost(self, command, stdin=b""):
        seconds, output = self.meter.measure(command, stdin)
        return seconds / self.meter.bare(), output.decode()

    def hook(self, event, **fields):
        return self.cost(self.meter.hook(event), self.agent.payload(event, **fields))

    def call(self, step, work=None):
        call, given = f"toolu_{os.urandom(8).hex()}", {"name": step["tool"], "input": step["input"]}
        self.agent._assistant({"type": "tool_use", "id": call, **given}, "tool_use")
        fields = {"tool_name": step["tool"], "tool_input": step["input"], "tool_use_id": call}
        cost, _ = self.hook("PreToolUse", **fields)
        if work:
            work()
        result = {"type": "tool_result", "tool_use_id": call, "content": step["output"]}
        self.agent.row("user", message={"role": "user", "content": [result]}, toolUseResult={})
        return cost

    def turn(self, reply):
        """What each hook cost."""
        path = self.project / "shop" / "tax.py"
        costs = {"prompt": self.hook("UserPromptSubmit", prompt="Go on.")[0]}
        self.agent.ask()
        costs["reads"] = sum(self.call(read(f"{path}.{n}", SOURCE)) for n in range(3))
        costs["edit"] = self.call(edit(str(path)), lambda: path.write_text(f"N = {time.time()}\n"))
        costs["test"] = self.call(GREEN)
        self.agent._assistant({"type": "text", "text": reply}, "end_turn")
        costs["stop"], said = self.hook("Stop", last_assistant_message=reply)
        assert "1 file changed \\u00b7 pytest 48 passed" in said, said
        return costs

    def medians(self, rounds, reply, **settings):
        self.config.write_text(json.dumps(settings))
        turns = [self.turn(reply) for _ in range(rounds + 1)][1:]
        return {key: statistics.median(turn[key] for turn in turns) for key in turns[0]}

    def command(self, rounds, *words, stdin=b""):
        command = [self.meter.home / ".local" / "bin" / "backcheck", *words]
        return statistics.median(self.cost(command, stdin)[0] for _ in range(rounds))

    def status_line(self, rounds):
        return self.command(rounds, "receipt", "--status-line", stdin=self.agent.payload("Status"))


def measure(desk, rounds):
    first = desk.call(GREEN)
    blind, seeing = (desk.medians(rounds, CLAIM, working_tree=on) for on in (False, True))
    return {
        "PreToolUse with the first look": first,
        "What a look adds before an edit": seeing["edit"] - blind["edit"],
        "What a look adds before a test run": seeing["test"] - blind["test"],
        "Stop with a claim, a look and the store": seeing["stop"],
        TURN: sum(desk.medians(rounds, PLAIN).values()),
        "The same, with a claim": sum(seeing.values()),
        "The status line": desk.status_line(rounds),
        "`status`": desk.command(rounds, "status"),
        "`receipt`": desk.command(rounds, "receipt"),
        "`run true`": desk.command(rounds, "run", "true"),
        **with_results(desk, rounds, 20),
        **with_results(desk, rounds, 200),
        "`install`, with its trial": desk.installing,
    }


def with_results(desk, rounds, count):
    """Each result is of another command, on other bytes."""
    runner = desk.project / "pytest"
    runner.write_text("#!/bin/sh\necho '1 passed in 0.1s'\n")
    runner.chmod(0o755)
    for number in range(count):
        (desk.project / "shop" / "tax.py").write_text(f"N = {number}\n")
        desk.agent.turn(f"./pytest tests/test_{number}.py")
    return {f"The status line, after {count} different runs": desk.status_line(rounds)}


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--files", type=int, nargs="+", default=[500, 5000, 50_000])
    arguments = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    columns = []
    for files in arguments.files:
        with tempfile.TemporaryDirectory() as home:
            columns.append(measure(Desk(Path(home), files), arguments.rounds))
            assert not list(Path(home).rglob("faults.log"))
            os.chdir(ROOT)
    print(f"Python {sys.version.split()[0]}")
    print("| Files |", " | ".join(f"{files:,}" for files in arguments.files), "|")
    print("|---" * (len(columns) + 1) + "|")
    for name in columns[0]:
        print(f"| {name} |", " | ".join(f"{column[name]:.1f}" for column in columns), "|")


if __name__ == "__main__":
    main()
