"""The telling steps of a session, in few enough words to put before a model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from backcheck.calls.effects import effects_of
from backcheck.core.enums import Purpose, Status
from backcheck.core.model import Call, Gap, Notice, Prompt, Step
from backcheck.core.quoting import code, file_name, masked, quoted
from backcheck.evidence import Evidence
from backcheck.evidence.receipt import Receipt
from backcheck.evidence.timeline import Unseen

MOST_CHARS = 4000  # past these, only the last run of each kind and the changes since are added
_REPEATS = 2  # of one command: the latest, and what it replaced
_MOST_FILES, _LAST_LINES = 6, 3
_CHANGED, _READ, _OTHER = "changed", "read", ""


def digest(evidence: Evidence) -> list[str]:
    """One line for each step, oldest first, and then the ledger. Of a file, only its name."""
    rows = [part.text for part in Receipt(evidence.ledger).parts]
    lines = [f"the record now stands at: {'; '.join(rows)}"] if rows else []
    for verb, group in groupby(_chosen(evidence), key=lambda entry: entry[0]):
        texts = list(dict.fromkeys(text for _, text in group))
        more = f" and {len(texts) - _MOST_FILES} more" if len(texts) > _MOST_FILES else ""
        lines += [f"{verb} {', '.join(texts[:_MOST_FILES])}{more}"] if verb else texts
    return lines[::-1]


def _chosen(evidence: Evidence) -> Iterator[tuple[str, str]]:
    """Newest first. Files come with a verb, so that neighbours can share a line."""
    room, commands = MOST_CHARS, Counter[str]()
    kinds: set[str] = set()
    this_turn = set(evidence.ledger.turn.steps)
    held: list[tuple[str, str]] = []  # what stands for the steps passed over, if more follow
    for step in evidence.timeline:
        call = step if isinstance(step, Call) else None
        ran = {run.kind for run in effects_of(call).runs} if call else set()
        if call and call.command:
            commands[call.command] += 1
        entries = list(_entries(step, with_reads=step in this_turn))
        if ran - kinds or (room > 0 and not (call and commands[call.command] > _REPEATS)):
            yield from held + entries
            held = []
            room -= sum(len(text) // (4 if verb else 1) for verb, text in entries)
        elif entries:
            held = held or [(_OTHER, "(some steps are left out)")]
            held += (entry for entry in entries if entry[0] == _CHANGED)
        kinds |= ran
    yield from held[:1]


def _entries(step: Step, *, with_reads: bool) -> Iterator[tuple[str, str]]:
    if isinstance(step, Prompt):
        yield _OTHER, f"the user wrote {quoted(step.text, 300)}"
    elif isinstance(step, Unseen):
        yield _OTHER, f"a subagent, whose steps are not on record, reported {_ending(step.text)}"
    elif isinstance(step, Notice) and not step.instructs:
        yield _OTHER, f"a notice said {quoted(step.text, 200)}"
    elif isinstance(step, Gap):
        yield _OTHER, "(earlier steps are not on record)"
    elif isinstance(step, Call):
        effects = effects_of(step)
        if effects.runs or effects.actions or effects.executes:
            yield _OTHER, _outcome(step)
        elif with_reads and effects.reads:
            yield _READ, code(step.command or step.target or step.path, 60)
        yield from ((_CHANGED, file_name(c.shown) if c.path else "files") for c in effects.changes)


def _outcome(call: Call) -> str:
    ended = (
        f"exit {call.exit_code}"
        if call.exit_code
        else ""
        if call.status == Status.OK
        else call.status
    )
    results = [
        f"{run.kind} {run.outcome} {code(run.summary) if run.summary else ''}".strip()
        + "".join(f", {code(name, 80)} failed" for name in run.failures[:2])
        for run in effects_of(call).runs[-4:]
    ]
    if call.purpose == Purpose.SHELL and not any(run.summary for run in effects_of(call).runs):
        results.append(f"output ended {_ending(call.output)}" if call.output else "no output")
    what = code(call.command, 160) if call.command else code(call.name, 60)
    return f"ran {what}: {'; '.join(filter(None, [ended, *results])) or 'ok'}"


def _ending(text: str) -> str:
    """Results come last."""
    lines = [line for line in masked(text)[-4000:].split("\n") if line.strip()]
    return quoted(" / ".join(line[-120:] for line in lines[-_LAST_LINES:]), 240)
