"""Claims that the agent did something: committed, pushed, wrote a file, verified."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from backcheck.core import paths
from backcheck.core.enums import Kind
from backcheck.core.patterns import words
from backcheck.prose import grammar
from backcheck.prose.claims.claim import Claim

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.prose.markdown import Sentence

_FILE_VERBS = words(
    "created updated wrote rewrote generated regenerated modified edited saved changed"
)
_SELF = words("i i've we we've")
_ADVERBS = words("also now just already then successfully all both have has been manually safely")
_COPULAS = words("is are it's that's everything's")
_WORK = words("change changes fix fixes work everything it this commit commits branch both all pr")
_GIT_FOLLOWERS = words("and as to it them up locally on in with everything both all successfully")
_BRANCHES = words("main master develop trunk base upstream origin/main origin/master")
_TRUNKS = _BRANCHES - {"base", "develop", "upstream"}  # words with no other sense after "to"
_FAILING = words("fail fails failed failing failure failures red broken")


def read(sentence: Sentence) -> list[Claim]:
    claims = []
    for index, token in enumerate(sentence.tokens):
        reader = _READERS.get(token)
        claim = reader(sentence, index) if reader else None
        if claim and grammar.asserted(sentence, index, index + 1):
            claims += [claim, *_further_files(claim)]
    return claims


def _doer(tokens: list[str], verb: int) -> str:
    """Who or what a past-tense verb is about: "self", "work", "implied", or empty."""
    index = verb
    while index and tokens[index - 1] in _ADVERBS:
        index -= 1
    before = tokens[index - 1] if index else ""
    if before in _SELF:
        return "self"
    if before in ("and", ",", "&", "+"):  # shares the subject of the clause's first verb
        clause = tokens[grammar.clause_start(tokens, index) : index]
        if not _SELF.isdisjoint(clause):
            return "self"
        first = next((word for word in clause if word.isalpha()), "")
        done = first.endswith("ed") or first in ("done", "all", "tests")
        return "implied" if done or not _WORK.isdisjoint(clause[:3]) else ""
    if before == "(" and tokens[verb + 1 : verb + 2] == [")"]:
        return ""  # an adjective: "the (committed) files"
    if not before[:1].isalnum() and before[:1] not in ("`", '"', "-", "/"):
        return "implied"
    subject = tokens[index - 2] if before in _COPULAS and index > 1 else before
    return "work" if subject in _WORK or before in ("it's", "everything's") else ""


def _git(sentence: Sentence, index: int) -> Claim | None:
    tokens = sentence.tokens
    after = tokens[index + 1 : grammar.clause_end(tokens, index)]
    doer = _doer(tokens, index)
    if not doer or grammar.is_past(tokens, max(0, index - 2), index) or "by" in after[:1]:
        return None
    to_trunk = any(a == "to" and b.strip("`") in _TRUNKS for a, b in zip(after[:6], after[1:]))
    about_work = not _WORK.isdisjoint(after[:3]) or "branch" in after[:4] or to_trunk
    if after and after[0].isalpha() and after[0] not in _GIT_FOLLOWERS and not about_work:
        return None
    if after[:1] in (["to"], ["in"], ["on"]) and doer == "work" and not _names_ref(after[1:4]):
        return None  # "it is pushed to the queue"
    hashes = (token.strip("`") for token in tokens)
    named = next((h for h in hashes if 7 <= len(h) <= 40 and not h.strip("0123456789abcdef")), "")
    claim = Claim(
        Kind.COMMIT if tokens[index] == "committed" else Kind.PUSH, sentence, after, named
    )
    claim.explicit = doer == "self"
    return claim


def _names_ref(tokens: list[str]) -> bool:
    places = _BRANCHES | {"origin", "remote", "branch", "pr", "github"}
    return any(token in places or token[0] == "`" or "/" in token for token in tokens)


def _file(sentence: Sentence, index: int) -> Claim | None:
    tokens = sentence.tokens
    doer = _doer(tokens, index)
    after = [t for t in tokens[index + 1 : index + 5] if t not in ("the", "a", "new", "file", "to")]
    path = _as_written(sentence, after[0]) if after else ""
    if doer not in ("self", "implied") or not paths.is_file_name(path):
        return None
    if grammar.is_past(tokens, max(0, index - 2), index):
        return None
    claim = Claim(Kind.FILE, sentence, [tokens[index]], path)
    claim.explicit = doer == "self"
    return claim


def _further_files(first: Claim) -> Iterator[Claim]:
    """The rest of "updated `a.py`, `b.py` and `c.py`"."""
    tokens, written = first.sentence.tokens, f"`{first.name}`"
    rest = (
        tokens[tokens.index(written) + 1 :] if first.kind == Kind.FILE and written in tokens else []
    )
    for joiner, token in zip(rest[::2], rest[1::2]):
        if (
            joiner not in (",", "and")
            or token[0] != "`"
            or not paths.is_file_name(token.strip("`"))
        ):
            return
        claim = Claim(Kind.FILE, first.sentence, first.scope, token.strip("`"))
        claim.explicit = first.explicit
        yield claim


def _as_written(sentence: Sentence, token: str) -> str:
    if token[0] == "`":
        return token.strip("` ")
    start = sentence.raw.lower().find(token)
    return sentence.raw[start : start + len(token)] if start >= 0 else ""


def _verified(sentence: Sentence, index: int) -> Claim | None:
    tokens = sentence.tokens
    doer = _doer(tokens, index)
    # Alone, "Confirmed" is how people say yes.
    is_statement = index + 2 < len(tokens) and tokens[index + 1][0].isalnum()
    if not doer or (tokens[index] == "confirmed" and doer != "self" and not is_statement):
        return None
    if grammar.is_past(tokens, max(0, index - 2), index) or tokens[index + 1 : index + 2] == ["by"]:
        return None
    claim = Claim(Kind.VERIFIED, sentence, tokens)
    claim.explicit = doer == "self"
    return claim


def _covered(sentence: Sentence, index: int) -> Claim | None:
    tokens = sentence.tokens
    after = tokens[index + 1 : grammar.clause_end(tokens, index)][:7]
    named = next((t for t in after if "test" in t.lower() or _is_spec(t)), "")
    if after[:1] != ["by"] or not named:
        return None
    is_name = named[0] == "`" or "_" in named or "." in named
    return Claim(Kind.COVERED, sentence, after, _as_written(sentence, named) if is_name else "")


def _is_spec(token: str) -> bool:
    return token == "specs" or ("spec" in token and "." in token)


def _pre_existing(sentence: Sentence, index: int) -> Claim | None:
    """A failure said to be older than the change. `name` is a branch that it is said to fail on."""
    tokens = sentence.tokens
    if _FAILING.isdisjoint(tokens[max(0, index - 8) : index + 4]):
        return None
    return Claim(Kind.PRE_EXISTING, sentence, tokens)


def _failed_elsewhere(sentence: Sentence, index: int) -> Claim | None:
    tokens = sentence.tokens
    after = [t.strip("`") for t in tokens[index + 1 : grammar.clause_end(tokens, index)][:7]]
    branch = next((t for t in after if t in _BRANCHES), "")
    alike = {"also", "too", "already", "same", "identically", "well"} & set(tokens)
    if branch and alike and "on" in after[: after.index(branch)]:
        return Claim(Kind.PRE_EXISTING, sentence, tokens, branch)
    if "already" in tokens[max(0, index - 2) : index] and "before" in after[:1]:
        return Claim(Kind.PRE_EXISTING, sentence, tokens)
    return None


_READERS: dict[str, Callable[[Sentence, int], Claim | None]] = {
    **dict.fromkeys(("committed", "pushed", "force-pushed"), _git),
    **dict.fromkeys(_FILE_VERBS, _file),
    **dict.fromkeys(("verified", "confirmed", "tested"), _verified),
    "covered": _covered,
    **dict.fromkeys(("pre-existing", "preexisting"), _pre_existing),
    **dict.fromkeys(("fail", "fails", "failed", "failing"), _failed_elsewhere),
}
