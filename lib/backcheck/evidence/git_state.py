"""Settles the rows for a commit and a push by what git's own state shows."""

from __future__ import annotations

from backcheck.core.enums import Kind
from backcheck.core.looks import GitState
from backcheck.evidence.observed import ObservedTree
from backcheck.evidence.shipments import Fate, Shipment, push_operands


def settle(row: Shipment, tree: ObservedTree, changed: set[str]) -> None:
    """`changed` holds the paths of the files that the agent changed."""
    state = tree.git
    if state is None:
        return
    own = [path for path in state.uncommitted if f"{tree.root}/{path}" in changed]
    if row.kind == Kind.COMMIT:
        _settle_commit(row, tree, state, own)
    elif state.unpushed is not None:
        _settle_push(row, tree, state)
    row.left_out = own if tree.committed_by else []


def _settle_commit(row: Shipment, tree: ObservedTree, state: GitState, own: list[str]) -> None:
    if tree.committed_by and not (row.fate == Fate.FAILED and row.this_turn):
        row.step = row.step if row.fate == Fate.DONE and row.this_turn else tree.committed_by
        row.fate, row.fact, row.this_turn = Fate.DONE, "git shows the commit", True
        row.name, row.branch = state.tip, state.branch
    elif state.is_undone and row.fate == Fate.DONE:
        row.fate, row.fact, row.hidden = Fate.NOT_TRIED, "a reset undid the commit", not own
    elif own and row.fate == Fate.UNKNOWN and tree.shows_every_commit:
        row.fate, row.fact = Fate.NOT_TRIED, "git shows no commit in this turn"
        row.hidden = row.done_before = False


def _settle_push(row: Shipment, tree: ObservedTree, state: GitState) -> None:
    """Refs can confirm any push, and refute only one that would have moved a ref."""
    push = row.attempt if row.attempt and row.attempt.kind == Kind.PUSH and row.this_turn else None
    if state.is_undone and not push:
        row.step = None  # no push is owed
    if (push and push.failed) or not (push or tree.committed_by):
        return
    if not (state.unpushed or tree.seen.operation):
        row.fate, row.fact = Fate.DONE, "the remote has the last commit"
    elif state.remotes and not (push and _stands(row, state)):
        row.fate, row.fact = Fate.NOT_TRIED, _why_not_pushed(tree, state)
        is_certain = tree.committed_by or tree.seen.operation
        row.done_before = bool(push.branch or not is_certain) if push else row.done_before
    else:
        return
    row.step, row.this_turn = row.step if push else tree.committed_by, True


def _stands(row: Shipment, state: GitState) -> bool:
    """Did this push go to an address, or did git say that it moved the branch in question?"""
    push = row.attempt
    if push is None or not push.command.startswith("git "):
        return True
    if push.branch and (push.branch.startswith("refs/") or not state.committed_at):
        return True
    words = push_operands(row.step, push)
    is_to_address = bool(words) and words[0] not in state.remotes
    return is_to_address or (bool(push.branch) and state.branch in ("", push.branch))


def _why_not_pushed(tree: ObservedTree, state: GitState) -> str:
    if tree.seen.operation:
        return f"a {tree.seen.operation} is still in progress"
    return f"the last commit, {state.tip[:7]}, is on no remote"
