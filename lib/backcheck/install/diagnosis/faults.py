"""What the hooks have logged lately."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Iterator

from backcheck.core.quoting import inert
from backcheck.hosts.setups.terms import Diagnosis, Health, shown
from backcheck.install import own
from backcheck.store import log

DAYS = 7
MOST_SHOWN = 10


def recent() -> Iterator[Diagnosis]:
    """One line for each kind of entry, the latest first."""
    now = time.time()
    times: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for entry in reversed(log.entries()):
        if -1 < (now - entry["time"]) / 86400 < DAYS:
            key = tuple(inert(str(entry.get(name, ""))) for name in ("kind", "what", "where", "at"))
            times[key].append(entry["time"])
    if not any(kind == "fault" for kind, *_ in times):
        yield Diagnosis(Health.OK, f"no faults in the last {DAYS} days")
    faults_first = sorted(times.items(), key=lambda item: item[0][0] != "fault")
    for (kind, what, where, at), seen in faults_first[:MOST_SHOWN]:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(max(seen)))
        often = f"once, on {when}" if len(seen) == 1 else f"{len(seen)} times, last on {when}"
        if kind == "fault":
            text = f"{what} in {where} at {at}: {often}; the turn went on"
            yield Diagnosis(Health.WARN, text, _fix(what, where))
        else:
            yield Diagnosis(Health.INFO, f"could not tell, and kept quiet ({what}): {often}")


def _fix(what: str, where: str) -> str:
    if where == "veto":
        return "see that `claude -p hello` answers, or turn the veto off."
    if where == "signal" or what in ("PermissionError", "OSError"):
        return f"see that {shown(own())} is writable, and that the disk is not full."
    if what in ("ImportError", "ModuleNotFoundError", "SyntaxError"):
        return "install backcheck again, from a fresh download."
    return "upgrade backcheck; if it comes back, report this line as a bug."
