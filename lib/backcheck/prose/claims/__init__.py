"""What a message asserts that the session's record could bear out.

Every claim hangs on a trigger word below. The readers start only from those, and the gate is made
of them, so a message with none is never parsed.
"""

from __future__ import annotations

from backcheck.core.enums import Kind
from backcheck.core.patterns import words

TICKS = words("✓ ✅ ✔")
SUCCESS = TICKS | words(
    "pass passes passed passing green clean cleanly succeed succeeds succeeded successful "
    "successfully success ok happy"
)
COMPILING = words("builds compiles compile typechecks type-checks")
EXITING = words("exits exited")
COMPOUNDS = frozenset(f"{check}-green" for check in ("suite", "test", "build", "ci"))
FAULTS = words("errors issues warnings violations problems offenses failures regressions")
NONE = words("no 0 zero none without")
FAILING = words("fail fails failed failing failure failures red broken")
COPULAS = words("is are it's that's everything's")
TRUNKS = words("main master trunk origin/main origin/master")
BRANCHES = TRUNKS | words("develop base upstream")
PULLS = words("pr prs pull mr ://")
WRITING = words(
    "added created updated wrote rewrote generated regenerated modified edited saved changed"
)
EDITING = WRITING - words("created generated saved wrote") | words(
    "implemented renamed refactored removed deleted"
)

_ANY = words("")
_ENDING = "."  # stands for a dot before a letter, as in a file's name
# The module that reads it, the kind that it reads, the triggers, and any words of which one must
# be in the message too: by themselves, those triggers are too common to be worth a look.
_TABLE = (
    ("results", None, SUCCESS | COMPILING | COMPOUNDS, _ANY),
    ("results", None, FAULTS | words("fail fails failed failing"), NONE),
    ("results", None, EXITING, words("0")),
    ("deeds", Kind.COMMIT, words("committed"), _ANY),
    ("deeds", Kind.PUSH, words("pushed force-pushed"), _ANY),
    ("deeds", Kind.MERGE, words("merged squash-merged"), _ANY),
    ("deeds", Kind.PULL_REQUEST, words("opened created raised submitted updated open up"), PULLS),
    ("deeds", Kind.COMMENT, words("posted replied commented"), _ANY),
    ("deeds", Kind.DEPLOY, words("deployed redeployed published released"), _ANY),
    ("deeds", Kind.DEPLOY, words("live"), COPULAS),
    ("deeds", Kind.IDENTIFIER, words("commit pr"), frozenset("0123456789")),
    ("reports", Kind.FILE, WRITING, frozenset(("`", "/", _ENDING))),
    ("reports", Kind.FILE, words("files"), WRITING | {"new"}),
    ("listed", Kind.TESTS, words("verified validated tested"), words("`")),
    ("listed", Kind.TESTS, words("verification validation"), words("` passed")),
    ("reports", Kind.LINT, words("fixed resolved"), words("all every")),
    ("reports", Kind.RAN, words("ran reran re-ran"), words("`")),
    ("reports", Kind.VERIFIED, words("verified confirmed tested"), _ANY),
    ("reports", Kind.PRE_EXISTING, words("pre-existing preexisting unrelated"), FAILING),
    ("reports", Kind.PRE_EXISTING, words("fail fails failed failing"), BRANCHES | {"already"}),
)
Triggers = dict[str, list[tuple[str, "Kind | None"]]]
_MARKED = {word for row in _TABLE for word in row[2] | row[3] if not word.isalpha()} - {_ENDING}


def triggers_in(lowered: str, runs: frozenset[str] | None) -> Triggers:
    """The triggers in a text, each with its readers.

    `runs` are the text's runs of letters. With None, every trigger is taken to be there.
    """
    marked = filter(lowered.replace("’", "'").__contains__, _MARKED)
    held = None if runs is None else runs.union(marked)
    found: Triggers = {}
    for module, kind, triggers, needed in _TABLE:
        if held is not None:
            triggers &= held
            if triggers and needed and needed.isdisjoint(held):
                endings = lowered.split(_ENDING)[1:] if _ENDING in needed else ()
                triggers = triggers if any(rest[:1].isalpha() for rest in endings) else _ANY
        for trigger in triggers:
            found.setdefault(trigger, []).append((module, kind))
    return found
