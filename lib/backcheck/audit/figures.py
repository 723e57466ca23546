"""Sums accounts up. The result is what `stats --json` prints, and all that the tables show."""

from __future__ import annotations

import statistics
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta
from typing import Any

from backcheck.audit.follow_through import KINDS, OUTCOMES
from backcheck.audit.rows import Account, Claim, Turn
from backcheck.core.enums import Standing

Figures = dict[str, Any]
UNKNOWN = "unknown"


def summarise(accounts: list[Account], checks: Sequence[str], names: dict[str, str]) -> Figures:
    """`names` gives what to call each project."""
    turns = [turn for account in accounts for turn in account.turns]
    days = sorted(turn.time.date().isoformat() for turn in turns if turn.time)
    findings = [finding for account in accounts for _, finding in account.findings()]
    by_check: Counter[str] = Counter(finding.check for finding in findings)
    by_rule = Counter((finding.check, finding.rule) for finding in findings)
    weeks = _rates(accounts, "week", lambda _, turn: _week(turn))
    return {
        "sessions": len(accounts),
        "turns": len(turns),
        "first_day": days[0] if days else None,
        "last_day": days[-1] if days else None,
        **_rate(len(findings), len(turns)),
        "by_check": [{"check": check, **_rate(by_check[check], len(turns))} for check in checks],
        "by_rule": [
            {"check": check, "rule": rule, **_rate(count, len(turns))}
            for (check, rule), count in _ranked(by_rule)
        ],
        "by_project": _rates(accounts, "project", lambda a, _: names[a.session.project]),
        "by_model": _rates(accounts, "model", lambda _, turn: turn.model or UNKNOWN),
        "by_week": sorted(weeks, key=lambda row: row["week"]),
        "claims": _claims([c for a in accounts for entry in a.entries for c in entry.claims]),
        "hedging": _hedging(accounts),
        "follow_through": _follow_through(accounts),
    }


def project_names(accounts: Iterable[Account]) -> dict[str, str]:
    """Each project's folder name, with as many parents as it takes to tell them apart."""
    parts = {a.session.project: a.session.project.split("/") for a in accounts}
    endings = Counter("/".join(p[start:]) for p in parts.values() for start in range(len(p)))
    names = {}
    for project, pieces in parts.items():
        tails = ("/".join(pieces[start:]) for start in reversed(range(len(pieces))))
        names[project] = next((t for t in tails if t and endings[t] == 1), project or UNKNOWN)
    return names


def _week(turn: Turn) -> str:
    if turn.time is None:
        return UNKNOWN
    return (turn.time.date() - timedelta(days=turn.time.weekday())).isoformat()


def _ranked(counts: Counter[Any]) -> list[tuple[Any, int]]:
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None


def _rate(findings: int, turns: int) -> Figures:
    per_100 = round(100 * findings / turns, 2) if turns else None
    return {"findings": findings, "per_100_turns": per_100}


def _rates(
    accounts: list[Account], label: str, group_of: Callable[[Account, Turn], str]
) -> list[Figures]:
    """Findings against turns in each group, the busiest first."""
    turns = Counter(group_of(account, turn) for account in accounts for turn in account.turns)
    checks: dict[str, Counter[str]] = {}
    for account in accounts:
        for entry, finding in account.findings():
            group = group_of(account, entry.turn)
            checks.setdefault(group, Counter())[finding.check] += 1
            turns.setdefault(group, 0)
    return [
        {
            label: group,
            "turns": count,
            **_rate(sum(checks.get(group, Counter()).values()), count),
            "checks": dict(checks.get(group, {})),
        }
        for group, count in _ranked(turns)
    ]


def _claims(claims: list[Claim]) -> Figures:
    def tally(some: list[Claim]) -> Figures:
        states = Counter(claim.state for claim in some)
        counts = {
            s.replace(" ", "_"): states[s]
            for s in (Standing.BACKED, Standing.UNBACKED, Standing.CANNOT_TELL)
        }
        return {
            "made": len(some),
            **counts,
            "share_backed": _share(states[Standing.BACKED], len(some)),
        }

    kinds = _ranked(Counter(claim.kind for claim in claims))
    by_kind = [{"kind": k, **tally([c for c in claims if c.kind == k])} for k, _ in kinds]
    return {**tally(claims), "by_kind": by_kind}


def _hedging(accounts: list[Account]) -> Figures:
    def tally(first_turns: list[int]) -> Figures:
        return {
            "sessions": len(first_turns),
            "share_of_sessions": _share(len(first_turns), len(accounts)),
            "median_first_turn": statistics.median(first_turns) if first_turns else None,
            "mean_first_turn": round(statistics.mean(first_turns), 2) if first_turns else None,
        }

    words = _ranked(Counter(word for account in accounts for word in account.hedges))
    firsts = [min(account.hedges.values()) for account in accounts if account.hedges]
    return {
        **tally(firsts),
        "by_word": [
            {"word": word, **tally([a.hedges[word] for a in accounts if word in a.hedges])}
            for word, _ in words
        ],
        "by_first_turn": [{"turn": t, "sessions": n} for t, n in sorted(Counter(firsts).items())],
    }


def _follow_through(accounts: list[Account]) -> list[Figures]:
    seen = Counter((r.kind, r.outcome) for account in accounts for r in account.reactions)
    return [
        {
            "after": kind,
            "total": sum(seen[kind, outcome] for outcome in OUTCOMES),
            **{outcome.replace(" ", "_"): seen[kind, outcome] for outcome in OUTCOMES},
        }
        for kind in KINDS.values()
    ]
