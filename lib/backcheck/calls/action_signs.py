"""What git, gh and their like print when an action works, and when it fails."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.core.enums import Kind
from backcheck.core.patterns import lazy

LINK = lazy(r"https?://[^\s\"]{1,300}/(?:pull|merge_requests)/\d{1,9}")
# How the lines start that tell of success and of failure. `_success` knows those that have a shape.
_WORKED = {
    Kind.PUSH: ("Everything up-to-date",),
    Kind.MERGE: (
        "✓ Merged", "✓ Squashed and merged", "✓ Rebased and merged", "Merge made by",
        "Fast-forward", "Already up", "failed to delete local", "failed to delete remote",
    ),
}  # fmt: skip
_FAILED = {
    Kind.COMMIT: (
        "nothing to commit", "nothing added to commit", "no changes added to commit",
        "husky - pre-commit", "husky - commit-msg",
        "- files were modified by this hook", "- exit code:", "Aborting commit",
        "Author identity unknown", "fatal: failed to write commit", "error: Committing is not",
    ),
    Kind.PUSH: (
        " ! [", "! [", "error: failed to push", "husky - pre-push", "hint: Updates were rejected",
        "hint: See the 'Note about fast-forwards'", "fatal: unable to access",
        "fatal: Could not read", "fatal: Authentication", "fatal: The current branch",
        "fatal: No configured push", "fatal: You are not currently", "fatal: The upstream branch",
    ),
    Kind.MERGE: (
        "X Pull request", "GraphQL: ", "Automatic merge failed", "Merge with strategy",
        "fatal: Not possible to fast-forward",
    ),
    Kind.PULL_REQUEST: ("pull request create failed", "aborted: you must first push"),
    Kind.COMMENT: ("GraphQL: ", "failed to create review", "gh: "),
}  # fmt: skip
_COMMENT_LINKS = ("#issuecomment-", "#discussion_r", "#note_")


class ActionSign:
    """One line of output. `name` is the hash or the link that it gives."""

    def __init__(self, line: str, *, worked: bool, name: str = "", branch: str = "") -> None:
        self.line, self.worked, self.name, self.branch = line.strip()[:300], worked, name, branch


def signs_in(kind: Kind, text: str) -> Iterator[ActionSign]:
    """A failure prints several signs in a row, of which the first says most."""
    failing, lines = False, text.split("\n")
    for above, line in zip(["", *lines], lines):
        if sign := _success(kind, line.rstrip(), above):
            failing = False
            yield sign
        elif not failing and (line.startswith(_FAILED.get(kind, ())) or _is_late(kind, line)):
            failing = True
            yield ActionSign(line, worked=False)


def in_log(ending: str, text: str) -> ActionSign | None:
    """The line of `git log --oneline` that ends so."""
    for line in text.split("\n"):
        if line.endswith(f" {ending}") and _is_hash(name := line.split()[0]):
            return ActionSign(line, worked=True, name=name)
    return None


def last_error(text: str) -> list[ActionSign]:
    """Its last line, if that is an error. Deploys have no other sign in common."""
    last = text.rstrip().rpartition("\n")[2]
    is_error = last.lower().removeprefix("npm ").startswith(("error", "fatal"))
    return [ActionSign(last, worked=False)] if is_error else []


def _success(kind: Kind, line: str, above: str) -> ActionSign | None:
    name = branch = ""
    if kind == Kind.COMMIT and line[:1] == "[" and "] " in line:  # [main 3be91c4] Subject
        branch, _, name = line[1:].partition("] ")[0].rpartition(" ")
        worked = bool(branch) and _is_hash(name)
    elif kind in (Kind.COMMIT, Kind.PUSH) and line.partition(" ")[0] == "ok":  # as rtk puts it
        word, _, rest = line[3:].partition(" ")
        worked = line == "ok" or word == "✓" or _is_hash(word) or (kind == Kind.PUSH and not rest)
    elif kind == Kind.PUSH:
        branch = line.partition(" -> ")[2]
        worked = _moves_ref(line, above) if branch else " set up to track " in line
    elif kind == Kind.PULL_REQUEST:
        worked = bool(LINK().fullmatch(name := line.strip()))
    elif kind == Kind.COMMENT:
        worked = any(mark in line for mark in _COMMENT_LINKS)
    else:
        worked = kind == Kind.MERGE and "MERGED" in line
    if worked or line.startswith(_WORKED.get(kind, ())):
        return ActionSign(line, worked=True, name=name, branch=branch.partition(" ")[0])
    return None


def _moves_ref(line: str, above: str) -> bool:
    """`71ac0de..3be91c4  fix -> fix`. A fetch prints the like, but for a branch of another name."""
    moved, _, target = line.lstrip("+* ").partition(" -> ")
    is_range = _is_hash(moved.partition("..")[0])
    if above.startswith("To "):
        return is_range or moved.startswith("[new ")
    is_same = moved.split()[-1:] == target.split()[:1]
    return is_same and (is_range or moved.startswith("[new branch]"))


def _is_late(kind: Kind, line: str) -> bool:
    return kind == Kind.MERGE and line.startswith("! Pull request") and "already merged" in line


def _is_hash(word: str) -> bool:
    return len(word) >= 7 and not word.strip("0123456789abcdef")
