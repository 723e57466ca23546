"""One change to a file or to the working tree, and what it could alter."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from backcheck.core import paths
from backcheck.core.enums import Name, Status
from backcheck.core.model import Call
from backcheck.core.source import alters_code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.core.model import Replacement


class How(Name):
    EDITED = "edited"
    WRITTEN = "written"  # created, or replaced whole
    SCRIPTED = "scripted"  # by a patch or a script, so that what became of the code is not known
    DELETED = "deleted"
    FORMATTED = "formatted"  # by a formatter or a linter's fixes
    RESTORED = "restored"  # put back by version control, or from a backup
    MERGED = "merged"  # other commits came in: a merge, a pull, a rebase
    SWITCHED = "switched"  # version control replaced the working tree
    STASHED = "stashed"
    UNSTASHED = "unstashed"


class Affects(Name):
    """What a change bears on. Each makes a pass `not rerun`, and only CODE can cause a block."""

    CODE = "code"  # source, beyond its comments
    FILES = "files"  # any other file that a check could read
    TREE = "tree"  # a merge, a checkout or a stash


OF_A_FILE = (How.EDITED, How.WRITTEN, How.DELETED)
_WITHOUT_A_FILE = {
    How.FORMATTED: None,
    How.SCRIPTED: Affects.FILES,
    **dict.fromkeys((How.MERGED, How.SWITCHED, How.STASHED, How.UNSTASHED), Affects.TREE),
}


class Change:
    """`path` is empty where it is not known, and `cwd` is then where the command ran."""

    def __init__(
        self, path: str, how: How, cwd: str = "", edits: Sequence[Replacement] = ()
    ) -> None:
        self.path = paths.join(cwd, path) if path else ""
        self.how, self.cwd, self.edits = how, cwd, edits
        self.done = True
        self.source = ""  # the file that it was copied or moved from
        self.command = ""  # the one that made it, as written; empty for an edit tool
        self.position = 0  # that command's index in its line
        self.seen = False  # a look showed it, so git does not ignore the file
        self.differs_in_code: Callable[[], bool] | None = None  # a look can tell that

    @cached_property
    def language(self) -> str:
        return paths.language(self.path)

    @cached_property
    def shown(self) -> str:
        """The path from the working folder down or, in a worktree, from that."""
        return paths.in_project(self.path, self.cwd)

    @property
    def is_test(self) -> bool:
        return paths.is_test(self.shown)

    @property
    def alters_code(self) -> bool:
        """Is this known to have changed what the project's code does?"""
        return self.affects == Affects.CODE

    @cached_property
    def affects(self) -> Affects | None:
        """None for docs, a formatter's work, saved output and files outside the project."""
        if not self.path or self.how in _WITHOUT_A_FILE:
            return _WITHOUT_A_FILE.get(self.how)
        if not self.is_in_project or paths.is_documentation(self.shown):
            return None
        if self.how == How.RESTORED:
            return Affects.TREE
        if not self.language:
            return None if self.may_be_output or self.path.endswith(".pyc") else Affects.FILES
        is_aside = paths.is_scratch(self.path, self.cwd) or paths.is_example(self.shown)
        return Affects.FILES if is_aside or self.is_cosmetic else Affects.CODE

    @cached_property
    def is_cosmetic(self) -> bool:
        """Is it known to touch only comments, spacing or a version number?"""
        if self.differs_in_code:
            return not self.differs_in_code()
        return bool(self.edits) and not any(alters_code(*e, self.language) for e in self.edits)

    @property
    def is_in_project(self) -> bool:
        """Not in a temporary folder, one of generated files, or git's own."""
        if self.seen:
            return True
        is_outside = paths.is_absolute(self.shown) and paths.is_scratch(self.path, self.cwd)
        return not (is_outside or paths.is_generated(self.shown) or "/.git/" in self.path)

    @property
    def may_be_output(self) -> bool:
        """A command wrote or removed it, and its name is not that of source or settings."""
        is_text = self.path.endswith((".txt", ".log")) or not paths.is_known_file(self.path)
        is_listing = paths.lists_dependencies(self.path) or paths.is_test_data(self.shown)
        is_whole = self.how != How.EDITED and bool(self.command) and not self.source
        return is_whole and is_text and not is_listing


def edits_of(call: Call) -> list[Change]:
    """What an edit tool set out to change."""
    changes = [Change(path, How.DELETED, call.cwd) for path in call.deletes]
    for path, edits in call.edits.items():
        whole = any(old is None for old, _ in edits)
        changes.append(Change(path, How.WRITTEN if whole else How.EDITED, call.cwd, edits))
    for change in changes:
        change.done = call.status == Status.OK
    return changes


def net_changes(changes: Sequence[Change]) -> list[Change]:
    """Of a series of changes, those that leave something different. All are newest first."""
    series = _without_round_trips(changes)
    kept = set(_not_undone(change for change in _not_restored(series) if change.affects))
    edited = {path for c in series if c.how != How.RESTORED for path in paths.lineage(c.path)}
    # Putting a file back is a change too, unless it only takes back an edit of this series.
    kept.update(c for c in series if c.how == How.RESTORED and c.affects and c.path not in edited)
    return [change for change in series if change in kept]


def changed_files(changes: list[Change]) -> tuple[list[Change], bool]:
    """The last change to each file that is left different, and whether unnamed ones are too."""
    kept = (c for c in _not_restored(changes) if c.how in (*OF_A_FILE, How.SCRIPTED))
    named: dict[str, Change] = {}
    more = False
    for change in (change for change in _not_undone(kept) if change.is_in_project):
        is_folder = change.how == How.DELETED and "." not in paths.name(change.path)
        if not change.path or is_folder or any(mark in change.path for mark in "*?${"):
            more = True
        elif change.may_be_output:
            more = more or change.how != How.DELETED
        else:
            named.setdefault(change.path, change)
    # A move counts once, under its new name.
    moves = {change.command for change in named.values() if change.how == How.WRITTEN} - {""}
    return [c for c in named.values() if c.how != How.DELETED or c.command not in moves], more


def _not_restored(changes: Iterable[Change]) -> Iterator[Change]:
    """Less those that version control put back, and those between a backup and its return."""
    restored: dict[str, str] = {}  # path -> the backup that it came from, if any
    deleted: set[str] = set()
    for change in changes:
        if change.how == How.DELETED:
            deleted.add(change.path)
        if change.how == How.RESTORED and change.source and change.path in deleted:
            yield Change(change.path, How.WRITTEN, change.cwd)  # copied in for a trial
        elif change.how == How.RESTORED:
            restored[change.path] = change.source
        elif change.source and restored.get(change.source) == change.path:
            del restored[change.source]
        elif not restored or restored.keys().isdisjoint(paths.lineage(change.path)):
            yield change


def _not_undone(changes: Iterable[Change]) -> list[Change]:
    """Less each edit that a later one reversed, and all about a file that came and went."""
    by_path: dict[str, list[Change]] = {}
    standing: dict[Change, None] = {}
    reversals: dict[object, list[Change]] = {}  # later edits, by what they would reverse
    for change in changes:
        if reversing := reversals.get((change.path, *change.edits)):
            del standing[reversing.pop()]
            continue
        standing[change] = None
        by_path.setdefault(change.path, []).append(change)
        if change.edits:
            reverse = ((new, old) for old, new in change.edits)
            reversals.setdefault((change.path, *reverse), []).append(change)
    gone = {
        path
        for path, own in by_path.items()
        if own[0].how == How.DELETED and own[-1].how == How.WRITTEN
    }
    return [change for change in standing if change.path not in gone]


def _without_round_trips(changes: Sequence[Change]) -> list[Change]:
    """Less each stash that was put back, and the putting back."""
    kept = dict.fromkeys(changes)
    returns: list[Change] = []
    for change in changes:
        if change.how == How.UNSTASHED:
            returns.append(change)
        elif change.how == How.STASHED and returns:
            kept.pop(change, None)
            kept.pop(returns.pop(), None)
    return list(kept)
