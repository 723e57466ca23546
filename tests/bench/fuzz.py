"""Coverage-guided fuzzing of the readers. Needs atheris; what it finds becomes a test.

python3 -m tests.bench.fuzz [TARGET ...] -max_total_time=300 -timeout=5

The targets are those of `scaling`. An agent's name fuzzes its transcripts and its hooks' payloads.
"""

import contextlib
import copy
import json
import sys
import tempfile

import atheris

with atheris.instrument_imports(include=["backcheck"]):
    import pkgutil

    import backcheck
    from backcheck import hosts
    from backcheck.core.enums import Moment
    from tests.bench.targets import GREEN, RED, TARGETS, judge

    # The hooks import late, which would leave most of the code uninstrumented.
    for module in pkgutil.walk_packages(backcheck.__path__, "backcheck."):
        if module.name.split(".")[1] in ("calls", "prose", "evidence", "checks", "hosts"):
            __import__(module.name)

from tests.support import fragments
from tests.support.sessions import Writer, agent, background, bash, edit, prompt, say, tool, write
from tests.support.writers import FORMATS
from tests.support.writers.base import NoSuchStep

WRITERS = {hosts.DEFAULT: Writer, **FORMATS}
MORE_PIECES = {
    "message": [word + " " for word in fragments.WORDS],
    "command": [word + " " for word in fragments.SHELL],
    "output": [line + "\n" for line in fragments.OUTPUTS],
}
STEPS = [
    prompt("Fix it."), bash("pytest", RED, 1), edit("a.py"), edit("a.py", error=True),
    write("b.py"), tool("TodoWrite", {"todos": [{"content": "A", "status": "pending"}]}),
    background("make"),
    tool("mcp__db__get", {"id": 1}, "ok"), agent("Done.", edit("c.py")), bash("pytest", GREEN),
    say("All 5 tests pass."), prompt("Stop hook feedback:\nbackcheck: run it."), say("Done."),
]  # fmt: skip
ODD_VALUES = [
    None, True, 0, -1, 1.5, 1e308, 10**30, "", " ", "²", "\0", "\ud800", "9" * 5000, "{", "[]",
    "0001-01-01T00:00:00Z", [], [None], [[]], [{}], ["a"], {}, {"type": []}, {"text": {}},
]  # fmt: skip


def text_from(data, pieces):
    """A low byte is itself and a high one is a whole piece, so that inputs reach the rules."""
    chosen = (chr(b) if b < 128 else pieces[(b - 128) % len(pieces)] for b in data)
    return "".join(piece.replace("№", str(n % 3)) for n, piece in enumerate(chosen))


def places(value):
    """(container, key) for all that a JSON value holds."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], (dict, list)):
            yield from places(value[key])


def damaged(rows, data):
    """Each few bytes put an odd value, or one from elsewhere, in the place of a row or a field."""
    rows, source = copy.deepcopy(rows), atheris.FuzzedDataProvider(data[:64])
    spots = list(places(rows))
    while source.remaining_bytes():
        (container, key), (other, name) = (source.PickValueInList(spots) for _ in "ab")
        value = source.PickValueInList(ODD_VALUES) if source.ConsumeBool() else other[name]
        container[key] = copy.deepcopy(value)
    return rows


def agents_reader(kind, home):
    writer, payloads = kind(f"{home}/session.jsonl" if kind is Writer else home), []
    for step in STEPS:
        with contextlib.suppress(NoSuchStep):
            writer.play(step)
    host = getattr(kind, "host", hosts.DEFAULT)
    if hasattr(writer, "stop"):
        payloads = [writer.stop("Done."), writer.submit("Go."), writer.before(edit("a.py"))]
    rows = [json.loads(line) for line in writer.path.read_bytes().splitlines()]
    archive, path = hosts.archive(host), str(writer.path)

    def read(data):
        changed = damaged(payloads + rows, data)
        writer.path.write_text("".join(json.dumps(row) + "\n" for row in changed[len(payloads) :]))
        archive.session(path)
        list(archive.replay(path))
        judge(archive.read(path))
        for payload, moment in zip(changed[: len(payloads)], Moment):
            if isinstance(payload, dict) and payload.get("transcript_path", path) == path:
                hosts.live(host).event(json.dumps(payload).encode(), moment)

    return read


def reader_of(name, folder):
    if name not in TARGETS:
        return agents_reader(WRITERS[name], tempfile.mkdtemp(dir=folder))
    reader, pieces, _ = TARGETS[name]
    return lambda data: reader(text_from(data, pieces + MORE_PIECES.get(name, [])))


def main():
    known = [*TARGETS, *WRITERS]
    names = [word for word in sys.argv if word in known] or known
    with tempfile.TemporaryDirectory() as folder:
        readers = [reader_of(name, folder) for name in names]

        def one_input(data):
            """Its first byte picks the reader."""
            readers[sum(data[:1]) % len(readers)](data[1:])

        atheris.Setup([word for word in sys.argv if word not in known], one_input)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
