"""One Claude Code transcript through each of its two readers, to compare them."""

from backcheck.hosts.claude import transcript
from backcheck.hosts.claude.archive import Replay


def oldest_first(path):
    return list(transcript.read(str(path)))[::-1]


def forwards(path):
    replay = Replay(str(path))
    for _ in replay:
        pass
    return replay.steps


def facts(step):
    fields = ("uuid", "text", "command", "status", "output", "exit_code", "task", "attached")
    return type(step).__name__, *(getattr(step, field, None) for field in fields)
