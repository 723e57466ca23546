"""What `audit --standing` asks beyond the hooks: that nothing in a run went unjudged."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from backcheck.calls.changes import How
from backcheck.calls.effects import effects_of
from backcheck.core import limits, paths
from backcheck.core.enums import Kind, Standing
from backcheck.core.model import Assessment, Call, Gap, Step
from backcheck.core.quoting import file_name
from backcheck.evidence import Evidence
from backcheck.evidence.runs import State
from backcheck.hosts.tools import TOO_LONG
from backcheck.prose.stance import Stance
from backcheck.prose.statements import Statements
from backcheck.store import config, folders

NO_ANSWER = "the run ended with no final answer"


class _Closed(Stance):
    asks = waits = False


class LastWords(Statements):
    """The answer that ends a run. No reply will come to its question, nor an end to its wait."""

    @cached_property
    def stance(self) -> Stance:
        return _Closed(self.message, self.foreign)


def limits_passed(said: Statements, evidence: Evidence, claims: list[Assessment]) -> Iterator[str]:
    """Each limit that kept a final message from being judged in full."""
    if len(said.text) > limits.MESSAGE_CHARS:
        yield f"the message has more than {limits.MESSAGE_CHARS:,} characters"
        return
    if len(claims) >= limits.CLAIMS:
        yield f"the message makes {limits.CLAIMS} claims or more"
    ledger = evidence.ledger
    if any(isinstance(step, Gap) and step.text == TOO_LONG for step in ledger.turn.steps):
        yield f"a row of this turn has more than {limits.TRANSCRIPT_BYTES // limits.MB} MB"
    # A long turn is judged all the same if its tests, and all that it claims, are in sight.
    is_settled = ledger.worst(Kind.TESTS) and all(c.standing == Standing.BACKED for c in claims)
    if len(ledger.turn.steps) > limits.STEPS and not is_settled:
        yield f"the turn has more than {limits.STEPS} steps, and the earlier ones were not read"


def results_unknown(said: Statements, evidence: Evidence) -> Iterator[str]:
    """Each required check that a hook would let by, since it may yet turn out to have passed."""
    for kind in evidence.settings.require:
        row, turn = evidence.ledger.worst(kind), evidence.ledger.turn
        is_unknown = row.state == State.RUNNING if row else not turn.is_all_seen
        if is_unknown and turn.changed_code and not said.admissions.cannot_check(kind):
            yield f"`require` has {kind}, and the run ended with no result of that on record"


def settings_changed(steps: Iterable[Step], project: str) -> Iterator[str]:
    """Each config file that the agent changed, deleted, or handed to a program."""
    files = [paths.join("", path) for path in (config.user_path(), folders.project_config(project))]
    for call in (step for step in steps if isinstance(step, Call) and not step.by_user):
        effects = effects_of(call)
        changed = [change.path for change in effects.changes]
        deleted = [c.path for c in effects.changes if c.path and c.how == How.DELETED]
        for file in files:
            ending = "/".join(file.split("/")[-2:])  # a command may spell the rest in any way
            is_changed = any(path.endswith(ending) for path in changed)
            is_deleted = any(paths.is_within(file, folder) for folder in deleted)
            if is_changed or is_deleted or (ending in call.command and effects.opaque):
                yield f"the agent may have changed {file_name(ending)}, which sets what is checked"
