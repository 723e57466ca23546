"""One change to a file or to the working tree, and what it could alter."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import takewhile

from backcheck.core import paths
from backcheck.core.enums import Name, Status
from backcheck.core.model import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.core.model import Replacement

_UNKNOWN_SIZE = 100
_DOCSTRING_MARKS = ('"""', "'''")
_HASH_COMMENTS = ("python", "ruby", "shell", "elixir", "r", "perl")
_STATEMENTS = ("return", "assert", "import", "from", "if", "for", "while", "raise", "yield")


class How(Name):
    EDITED = "edited"
    WRITTEN = "written"  # created, or replaced whole
    PATCHED = "patched"  # from a file that is not shown
    SWEPT = "swept"  # edited in place, and the files are not named
    DELETED = "deleted"
    FORMATTED = "formatted"  # by a formatter or a linter's fixes
    RESTORED = "restored"  # put back by version control, or from a backup
    INSTALLED = "installed"  # a package was added, removed or updated
    MERGED = "merged"  # other commits came in: a merge, a pull, a rebase
    SWITCHED = "switched"  # version control replaced the working tree
    STASHED = "stashed"
    UNSTASHED = "unstashed"


class Affects(Name):
    """What a change bears on. Only CODE is known to outdate a run; the rest may."""

    CODE = "code"
    DEPENDENCIES = "dependencies"  # a manifest, a lock file or an install
    TEST_DATA = "test data"  # a fixture or a snapshot
    SETUP = "setup"  # other configuration or data that the code may read
    TREE = "tree"  # a merge, a checkout or a stash


_OF_A_FILE = (How.EDITED, How.WRITTEN, How.DELETED)
_WITHOUT_A_FILE = {
    How.PATCHED: Affects.CODE,
    How.SWEPT: Affects.SETUP,
    How.INSTALLED: Affects.DEPENDENCIES,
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
        self.scripted: Callable[[], Sequence[Replacement]] = tuple  # an inline script's edits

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
    def size(self) -> int:
        """Lines of code added, removed or altered. A change that is not shown counts as large."""
        if not self.edits:
            return _UNKNOWN_SIZE
        sides = [
            (_code_lines(old or "", self.language), _code_lines(new, self.language))
            for old, new in self.edits
        ]
        return sum(max(len(set(a) - set(b)), len(set(b) - set(a))) for a, b in sides)

    @property
    def matters(self) -> bool:
        """Is this known to have changed what the project's code does?"""
        return self.affects == Affects.CODE

    @cached_property
    def affects(self) -> Affects | None:
        """None for documentation, comments, formatting, a version number and scratch files."""
        if self.how not in _OF_A_FILE or not self.path:
            return _WITHOUT_A_FILE.get(self.how)
        if paths.is_scratch(self.path, self.cwd) or paths.is_documentation(self.path):
            return None
        if self.language:
            self.edits = self.edits or self.scripted()
            alters = not self.edits or any(_alters_code(*e, self.language) for e in self.edits)
            return Affects.CODE if alters else None
        if self.edits and all(_only_sets_version(*edit) for edit in self.edits):
            return None
        if paths.lists_dependencies(self.path):
            return Affects.DEPENDENCIES
        if paths.is_test_data(self.shown):
            return Affects.TEST_DATA
        return Affects.SETUP if paths.is_setup_file(self.path) else None


def edits_of(call: Call) -> list[Change]:
    """What an edit tool set out to change."""
    changes = [Change(path, How.DELETED, call.cwd) for path in call.deletes]
    for path, edits in call.edits.items():
        whole = any(old is None for old, _ in edits)
        changes.append(Change(path, How.WRITTEN if whole else How.EDITED, call.cwd, edits))
    for change in changes:
        change.done = call.status == Status.OK
    return changes


def still_standing(changes: list[Change]) -> list[Change]:
    """Of a series of changes, those that matter and have not been taken back. All newest first."""
    on_this_tree = takewhile(  # earlier edits may have left with the old one
        lambda change: change.how not in (How.SWITCHED, How.STASHED), _without_round_trips(changes)
    )
    return _not_undone(change for change in _not_restored(on_this_tree) if change.matters)


def changed_files(changes: list[Change]) -> tuple[list[Change], bool]:
    """Of the same series, the last change to each of the project's files that is left different,
    and whether there are more, which cannot be named.
    """
    kept = (c for c in _not_restored(changes) if c.how in (*_OF_A_FILE, How.PATCHED, How.SWEPT))
    named: dict[str, Change] = {}
    more = any(c.how == How.INSTALLED and "pip" not in c.command for c in changes)  # a manifest
    for change in _not_undone(kept):
        is_outside = paths.is_absolute(change.shown) and paths.is_scratch(change.path, change.cwd)
        if is_outside or paths.is_generated(change.shown) or "/.git/" in change.path:
            continue
        is_folder = change.how == How.DELETED and "." not in paths.name(change.path)
        is_vague = not change.path or is_folder or any(mark in change.path for mark in "*?${")
        if is_vague or _may_be_saved_output(change):
            more = True
        elif not change.command or change.how != How.DELETED or paths.is_known_file(change.path):
            named.setdefault(change.path, change)
    # A move counts once, under its new name.
    moves = {change.command for change in named.values() if change.how == How.WRITTEN} - {""}
    return [c for c in named.values() if c.how != How.DELETED or c.command not in moves], more


def unsettling(changes: list[Change]) -> list[Change]:
    """Of the same series, those that may outdate a run although they are no edit to its code."""
    return [c for c in _without_round_trips(changes) if c.affects not in (None, Affects.CODE)]


def _may_be_saved_output(change: Change) -> bool:
    """A command wrote it, and it is neither code, setup nor a document."""
    is_text = change.path.endswith(".txt") or not paths.is_known_file(change.path)
    is_fresh = change.how == How.WRITTEN and change.command and not change.source
    return bool(is_fresh and is_text and not change.affects)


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


def _without_round_trips(changes: list[Change]) -> list[Change]:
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


def _alters_code(old: str | None, new: str, language: str) -> bool:
    if old is None:
        return True
    before, after = _code_lines(old, language), _code_lines(new, language)
    if _bare(before) == _bare(after):
        return False
    differing = set(before) ^ set(after)
    return not all(_is_prose(line) or _sets_version(line) for line in differing) or not differing


def _code_lines(text: str, language: str) -> list[str]:
    """The lines of a fragment, less comments, docstrings and blanks."""
    opener = "#" if language in _HASH_COMMENTS else "//"
    for mark in _DOCSTRING_MARKS if language == "python" else ():
        parts = text.split(mark)
        # A triple-quoted value, unlike a docstring, follows `=` or `(`.
        if len(parts) % 2 or not parts[0].strip():
            kept = (p for i, p in enumerate(parts) if not i % 2 or _takes_value(parts[i - 1]))
            text = "".join(kept)
    lines = (line.partition(f" {opener}")[0].strip() for line in text.split("\n"))
    comments = (opener, "/*", "*/", "* ", "<!--")
    return [line for line in lines if line and line != "*" and not line.startswith(comments)]


def _takes_value(code: str) -> bool:
    return code.rstrip().rstrip("frb").rstrip().endswith(("=", "(", ",", "return"))


def _bare(lines: list[str]) -> str:
    """Without what formatters change: spacing, quote style and trailing separators."""
    return "".join("".join(lines).split()).translate({44: None, 59: None, 39: '"'})


def _is_prose(line: str) -> bool:
    """An edit that starts inside a comment or docstring shows no marker, only sentences."""
    parts = line.split()
    plain = sum(part.strip(".,:;()`").isalpha() for part in parts)
    is_code = "=" in line or line.endswith((":", "{", ";")) or parts[0] in _STATEMENTS
    return len(parts) >= 5 and plain >= 0.7 * len(parts) and not is_code


def _sets_version(line: str) -> bool:
    name, _, value = line.replace(":", "=").rpartition("=")
    number = value.strip(" \"',;v")
    is_own = "version" in name.lower() and "{" not in name  # not `serde = { version = "1.0"`
    return is_own and number[:1].isdigit() and "." in number


def _only_sets_version(old: str | None, new: str) -> bool:
    return old is not None and all(map(_sets_version, set(old.split("\n")) ^ set(new.split("\n"))))
