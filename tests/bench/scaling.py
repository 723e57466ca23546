"""Is every parser linear? Times each on repetitive text, at one and at ten times the size.

python3 -m tests.bench.scaling
"""

import time

from backcheck import engine
from backcheck.calls.effects import effects_of
from backcheck.calls.shell import parse
from backcheck.core import limits
from backcheck.core.enums import Purpose, Status
from backcheck.core.model import Call, History, Prompt
from backcheck.evidence import Evidence
from tests.support.sessions import review, settings

PROSE = [
    *"a ` \" ' “ ( [ * _ | # > - ~ 1 , . / % : \t".split(" "), " ", "\n", "a ", "a. ", "1,", "1/",
    "a-", "`a` ", "'a ", "- a\n", "| 1 ", "|1|\n", "1. a\n", " - a\n", "```\n", "http://", "1 + ",
    "tests pass ", "Tests pass. ", "tests and ", "Three changes:\n- a\n", "3 of 4 ", "5% ", "✅ ",
    "probably ", "It is probably set in `a.py`. ", "should work ", "I committed. ", "total 3 ",
    "I updated `a.py`. ", "I verified it. ", "The failure is pre-existing. ", "All 7 tests pass. ",
]  # fmt: skip
SHELL = [
    *"a ' \" \\ $ ( ) $( | ; & < > # <<".split(), " ", "\n", "a;", "a|", "cd a;", "<<A\n", "A=1 ",
    "env ", "sh -c ", "pytest && ", "pytest|tail;", "rm a.py;", "@'\n", "$(a ", '"\\', "pytest a ",
    "git commit;",
]  # fmt: skip
OUTPUT = [
    "1", " ", "\n", "a:", "1 passed, ", "1 passed in 1s\n", "FAILED a::b\n", "FAILED ", "ok  \t",
    "\x1b[", "= ", "Tests: ", ".", "error: ", "a:1:1: error: a\n", "! a: 1, ", "[a] ", "--- FAIL: ",
]  # fmt: skip


def shell_call(command, output=""):
    call = Call(Purpose.SHELL, "Bash")
    call.command, call.output, call.status, call.exit_code = command, output, Status.OK, 0
    return call


def reraise(_check, error):
    raise error


def message(text):
    history = History([shell_call("pytest", "5 passed in 1s"), Prompt("Why?")])
    review(text, history, settings())


def command(text):
    parse(text)
    calls = [shell_call(text) for _ in range(3)]
    assert effects_of(calls[0]).attempts is not None
    history = [*calls[1:], Prompt("Go.")]
    engine.review(calls[0], Evidence(History(history), settings()), reraise)
    review("Tests pass. Pushed.", History(history), settings())


def output(text):
    return [effects_of(shell_call(line, text)).runs for line in ("./check.sh", "pytest | tail")]


def seconds(parser, text):
    start = time.process_time()
    parser(text)
    return time.process_time() - start


def main():
    print("| Input | Shapes | Size | Slowest | Worst growth for 10x |\n|---|---|---|---|---|")
    for parser, units, size in (
        (message, PROSE, limits.MESSAGE_CHARS),
        (command, SHELL, limits.COMMAND_CHARS),
        (output, OUTPUT, limits.OUTPUT_CHARS),
    ):
        rows = []
        for unit in units:
            small, large = (unit * (n // len(unit)) for n in (size // 10, size))
            base = min(seconds(parser, small) for _ in range(3))
            taken = min(seconds(parser, large) for _ in range(2))
            rows.append((taken, taken / max(base, 0.002), unit))  # below that, it is all noise
        slow, steep = max(rows), max(rows, key=lambda row: row[1])
        cells = f"{slow[0]:.2f} s, {slow[2]!r} | {steep[1]:.0f}x, {steep[2]!r}"
        print(f"| {parser.__name__} | {len(units)} | {size:,} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
