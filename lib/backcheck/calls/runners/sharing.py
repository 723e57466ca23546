"""Decides which command printed which result, when several share a stretch of output."""

from __future__ import annotations

from backcheck.calls.runners.invocation import HOOKS, LOG, SCRIPT, TASK, TOOL
from backcheck.calls.runners.run import FAILED, TESTS
from backcheck.calls.runners.table import GENERIC

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.calls.runners.flow import Link
    from backcheck.calls.runners.summary import ToolSummary

_NO_CLAIM = 9
_BYSTANDERS = {SCRIPT: 3, TASK: 4, HOOKS: 5, LOG: 6, TOOL: _NO_CLAIM}


def share(results: list[ToolSummary], links: list[Link]) -> dict[Link, list[ToolSummary]]:
    shares: dict[Link, list[ToolSummary]] = {link: [] for link in links}
    contested: dict[tuple[Link, ...], list[ToolSummary]] = {}
    for result in results:
        claims = [_claim(link, result) for link in links]
        best = min(claims)
        owners = tuple(link for link, claim in zip(links, claims) if claim == best != _NO_CLAIM)
        contested.setdefault(owners, []).append(result)
    contested.pop((), None)
    for owners, theirs in contested.items():
        for link, part in zip(owners, _divide(theirs, owners)):
            shares[link] += part
    return shares


def _claim(link: Link, result: ToolSummary) -> int:
    """How likely the link is to have printed the result; lower is likelier."""
    what = link.invocation
    if what is None:
        return _NO_CLAIM
    if what.tool is result.tool:
        return 0
    if result.tool.kind in what.kinds and not (what.tool and what.tool.signs):
        return 1 if what.format_only == result.tool.format_only else 2
    return _NO_CLAIM if result.tool is GENERIC and what.kinds else _BYSTANDERS[what.role]


def _divide(results: list[ToolSummary], owners: tuple[Link, ...]) -> list[list[ToolSummary]]:
    if len(owners) == 1:
        return [results]
    in_parts = any(result.tool.in_parts for result in results)
    one_each = not in_parts and results[0].tool.kind == TESTS
    stops_at_failure = all(link.command.after == "&&" for link in owners[:-1])
    if one_each and (
        len(results) == len(owners) or (stops_at_failure and len(results) < len(owners))
    ):
        return [[result] for result in results]
    named = all(link.invocation and link.invocation.kinds for link in owners)
    if not named:
        return [*([] for _ in owners[1:]), results]
    if any(result.outcome == FAILED for result in results):
        return []  # whose failure it is cannot be told
    if len(results) == len(owners):
        return [[result] for result in results]
    counted = any(result.passed for result in results)
    return [results] if counted or not in_parts else [results] * len(owners)
