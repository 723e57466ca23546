"""Is every reader linear? Times each on repetitive input, at one and at ten times the size.

python3 -m tests.bench.scaling [TARGET ...]

A shape that grows more than thirtyfold, or that takes too long to finish, fails the run.
"""

import itertools
import math
import signal
import sys
import tempfile
import time

from backcheck import hosts
from tests.bench.targets import GREEN, RED, TARGETS, judge
from tests.support.sessions import Writer, background, bash, edit, prompt, say
from tests.support.writers import FORMATS

STEEPEST = 30
NOISE, PATIENCE = 0.005, 10  # CPU seconds
MOST_STEPS = 2000
PARTS = (100, 10, 1)
SESSIONS = {
    "one turn": lambda n: [edit(f"a{n}.py"), bash("pytest", RED, 1)],
    "many turns": lambda n: [prompt("Go on."), edit("a.py"), bash("pytest", GREEN), say("Done.")],
    "background jobs": lambda n: [background(f"./serve {n}", str(n)), bash("ls", "a.py")],
}


class TooSlowError(BaseException):
    """Not an Exception, which a check's guard would catch."""


def give_up(*_):
    raise TooSlowError


def seconds(work):
    start = time.process_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
    try:
        work()
    except TooSlowError:
        return math.inf
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.process_time() - start


def on_text(reader, piece, size):
    pieces = (piece.replace("№", str(number)) for number in range(size // len(piece)))
    text = "".join(pieces)[:size]
    return lambda: reader(text)


def on_transcript(kind, shape, size, folder):
    """Read it backwards for a Stop, backwards to its start, and forwards."""
    home = tempfile.mkdtemp(dir=folder)
    steps = itertools.chain.from_iterable(map(SESSIONS[shape], itertools.count()))
    writer = kind(f"{home}/session.jsonl" if kind is Writer else home)
    path = str(writer.play(prompt("Go."), *itertools.islice(steps, size)).path)
    archive = hosts.archive(getattr(kind, "host", hosts.DEFAULT))
    return lambda: (judge(archive.read(path)), [*archive.read(path)], [*archive.replay(path)])


def shapes(name, folder):
    """Each shape's name, with a warm-up, and the work at a tenth of the size and at the whole."""
    if name in TARGETS:
        reader, pieces, size = TARGETS[name]
        for piece in pieces:
            yield repr(piece), *(on_text(reader, piece, size // part) for part in PARTS)
        return
    for shape in SESSIONS.keys() - ({"background jobs"} if name == "cortex" else set()):
        sizes = (MOST_STEPS // part for part in PARTS)
        yield shape, *(on_transcript(FORMATS.get(name, Writer), shape, n, folder) for n in sizes)


def main():
    known = [*TARGETS, hosts.DEFAULT, *FORMATS]
    if not set(sys.argv[1:]) <= set(known):
        sys.exit(f"The targets are: {', '.join(known)}")
    signal.signal(signal.SIGVTALRM, give_up)
    print("| Input | Shapes | Slowest at the limit | Worst growth for 10x |\n|---|---|---|---|")
    faults = []
    for name in sys.argv[1:] or known:
        rows = []
        with tempfile.TemporaryDirectory() as folder:
            for shape, *works in shapes(name, folder):
                _, base, taken = map(seconds, works)
                rows.append((taken, taken / max(base, NOISE), shape))
        slow, steep = max(rows), max(rows, key=lambda row: row[1])
        cells = f"{slow[0]:.2f} s, {slow[2]} | {steep[1]:.0f}x, {steep[2]}"
        print(f"| {name} | {len(rows)} | {cells} |", flush=True)
        faults += [
            f"{name}: {shape} took {taken:.1f} s, {growth:.0f}x"
            for taken, growth, shape in rows
            if growth > STEEPEST or taken == math.inf
        ]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
