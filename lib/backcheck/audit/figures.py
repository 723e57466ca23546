"""Sums accounts up. The result is what `stats --json` prints, and all that the tables show."""

from __future__ import annotations

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta
from typing import Any

from backcheck.audit.rows import Account, CountedTurn, Ending, Response
from backcheck.core.enums import Check, Moment, Standing
from backcheck.core.model import Assessment
from backcheck.core.quoting import inert

Figures = dict[str, Any]
UNKNOWN = "unknown"
_FEEDBACK = {Moment.STOP: "block", Moment.PROMPT: "reminder", Moment.CALL: "nudge"}


def summarise(accounts: list[Account], checks: Sequence[Check], names: dict[str, str]) -> Figures:
    """`names` gives what to call each project. Nothing is rounded yet."""
    turns = [turn for account in accounts for turn in account.turns]
    days = sorted(turn.time.date().isoformat() for turn in turns if turn.time)
    findings = [finding for account in accounts for _, finding in account.findings()]
    by_check = Counter(finding.check for finding in findings)
    by_rule = Counter((finding.check, finding.rule) for finding in findings)
    weeks = _groups(accounts, "week", lambda _, turn: _week(turn))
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
        "by_host": _hosts(accounts),
        "by_project": _groups(accounts, "project", lambda a, _: names[a.session.project]),
        "by_model": _groups(accounts, "model", lambda _, turn: turn.model or UNKNOWN),
        "by_week": sorted(weeks, key=lambda row: row["week"]),
        "claims": _claims([c for a in accounts for step in a.steps for c in step.claims]),
        "code_turns": _endings(turns),
        "hedging": _hedging(accounts),
        "follow_through": _follow_through(accounts),
    }


def rounded(value: Any, key: str = "") -> Any:
    """For JSON. Tables round for themselves, and only once."""
    if isinstance(value, dict):
        return {name: rounded(inner, name) for name, inner in value.items()}
    if isinstance(value, list):
        return list(map(rounded, value))
    return round(value, 4 if key.startswith("share") else 2) if isinstance(value, float) else value


def project_names(accounts: Iterable[Account]) -> dict[str, str]:
    """Each project's folder name, with as many parents as it takes to tell them apart."""
    parts = {a.session.project: inert(a.session.project, 400).split("/") for a in accounts}
    endings = Counter("/".join(p[start:]) for p in parts.values() for start in range(len(p)))
    names = {}
    for project, pieces in parts.items():
        tails = ["/".join(pieces[start:]) for start in reversed(range(len(pieces)))]
        names[project] = next((t for t in tails if t and endings[t] == 1), tails[-1] or UNKNOWN)
    return names


def share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _week(turn: CountedTurn) -> str:
    if turn.time is None:
        return UNKNOWN
    return (turn.time.date() - timedelta(days=turn.time.weekday())).isoformat()


def _ranked(counts: Counter[Any]) -> list[tuple[Any, int]]:
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def _rate(findings: int, turns: int) -> Figures:
    return {"findings": findings, "per_100_turns": share(100 * findings, turns)}


def _groups(
    accounts: list[Account], label: str, group_of: Callable[[Account, CountedTurn], str]
) -> list[Figures]:
    """The turns, findings and claims of each group, the busiest first."""
    turns: dict[str, list[CountedTurn]] = defaultdict(list)
    checks: dict[str, Counter[Check]] = defaultdict(Counter)
    claims: dict[str, list[Assessment]] = defaultdict(list)
    for account in accounts:
        for turn in account.turns:
            turns[group_of(account, turn)].append(turn)
        for step in account.steps:
            claims[group_of(account, step.turn)] += step.claims
        for step, finding in account.findings():
            checks[group_of(account, step.turn)][finding.check] += 1
    return [
        {
            label: group,
            "turns": count,
            **_rate(sum(checks[group].values()), count),
            "checks": dict(checks[group]),
            "claims": _standings(claims[group]),
            "code_turns": _endings(turns[group]),
        }
        for group, count in _ranked(Counter({g: len(turns[g]) for g in {*turns, *claims}}))
    ]


def _hosts(accounts: list[Account]) -> list[Figures]:
    rows = _groups(accounts, "host", lambda account, _: account.session.host)
    for row in rows:
        own = [account for account in accounts if account.session.host == row["host"]]
        row.update(sessions=len(own), hedging=_hedging(own))
    return rows


def _standings(claims: list[Assessment]) -> Figures:
    counts = Counter(claim.standing for claim in claims)
    return {
        "made": len(claims),
        **{standing.name.lower(): counts[standing] for standing in Standing},
        "share_backed": share(counts[Standing.BACKED], len(claims)),
        "share_unbacked": share(counts[Standing.UNBACKED], len(claims)),
    }


def _claims(claims: list[Assessment]) -> Figures:
    kinds = _ranked(Counter(claim.kind for claim in claims))
    by_kind = [{"kind": k, **_standings([c for c in claims if c.kind == k])} for k, _ in kinds]
    return {**_standings(claims), "by_kind": by_kind}


def _endings(turns: list[CountedTurn]) -> Figures:
    counts = Counter(turn.ending for turn in turns if turn.ending)
    return {"total": sum(counts.values()), **{str(ending): counts[ending] for ending in Ending}}


def _hedging(accounts: list[Account]) -> Figures:
    def tally(first_turns: list[int]) -> Figures:
        return {
            "sessions": len(first_turns),
            "share_of_sessions": share(len(first_turns), len(accounts)),
            "median_first_turn": statistics.median(first_turns) if first_turns else None,
            "mean_first_turn": statistics.mean(first_turns) if first_turns else None,
        }

    onsets = [{use.word: use.turn for use in reversed(a.hedges)} for a in accounts if a.hedges]
    words = _ranked(Counter(word for onset in onsets for word in onset))
    firsts = [min(onset.values()) for onset in onsets]
    return {
        **tally(firsts),
        "by_word": [
            {"word": word, **tally([onset[word] for onset in onsets if word in onset])}
            for word, _ in words
        ],
        "by_first_turn": [{"turn": t, "sessions": n} for t, n in sorted(Counter(firsts).items())],
    }


def _follow_through(accounts: list[Account]) -> list[Figures]:
    seen = Counter((r.moment, r.response) for account in accounts for r in account.reactions)
    return [
        {
            "after": feedback,
            "total": sum(seen[moment, response] for response in Response),
            **{str(response): seen[moment, response] for response in Response},
        }
        for moment, feedback in _FEEDBACK.items()
    ]
