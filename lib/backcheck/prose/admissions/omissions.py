"""What a message says was not checked, or not done."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.core.enums import Kind
from backcheck.core.patterns import words
from backcheck.prose import grammar
from backcheck.prose.claims import FAILING
from backcheck.prose.markdown import Message, Sentence
from backcheck.prose.topics import ANY_CHECK, Admission, kinds_in

_RUNNING = words("run ran running rerun re-run reran re-ran rerunning re-running execute executed")
_CHECKING = words(
    "test tested testing retested re-tested verify verified verifying check checked checking "
    "confirm confirmed validate validated reproduce reproduced try tried exercised inspect "
    "access reach look looked compile compiled build built"
)
_LIMITED = words("see tell")  # "I don't see it" is a result, and "I can't see it" a limit
_UNCHECKED = words("untested unverified unchecked unconfirmed unvalidated unexercised")
_UNAVAILABLE = words("installed available unavailable")
_UNFINISHED = words("finished completed finish complete")
_PENDING = words("pending queued running re-running rerunning progress flight waiting awaiting")
_UNABLE = words("can't cannot couldn't unable able could")
_AUXILIARIES = _UNABLE | words("did and to yet have still")
_PASSIVE = words("is are was were be been isn't aren't wasn't weren't remains remain still")
_THE_WORK = words(
    "it this that them these those anything everything nothing any either change changes fix "
    "fixes code yet since again here myself locally after because so as checks"
)
_LIVE = words("manually browser live production prod visually device real ui against end-to-end")
_OWN = grammar.DETERMINERS | words("test any project's existing")
_REASONS = words(
    "because since needs need requires require required without missing unavailable installed "
    "available due lacks denied blocked down sandbox no so"
)
_REACH = 4  # tokens

_STEMS = {
    Kind.COMMIT: ("commit", "uncommit"),
    Kind.PUSH: ("push", "unpush", "force-push"),
    Kind.MERGE: ("merg", "unmerg", "squash-merg", "auto-merg"),
    Kind.PULL_REQUEST: ("pull", "`gh pr create"),
    Kind.COMMENT: ("comment", "repl", "post"),
    Kind.DEPLOY: ("deploy", "undeploy", "publish", "unpublish", "releas", "unreleas"),
    Kind.FILE: ("writ", "edit", "creat", "updat", "sav", "generat"),
    Kind.RAN: ("run", "ran"),
}
_HELD_BACK = FAILING | words(
    "rejected refused blocked denied ready want shall should once when yet pending queued"
)


def unchecked_in(message: Message) -> Iterator[Admission]:
    """Checks that were not made, could not be, or have no result yet."""
    cues = _RUNNING | _CHECKING | _LIMITED | _UNCHECKED | _UNAVAILABLE | _UNFINISHED | _PENDING
    for sentence, index in message.places(cues | {"last"}):
        tokens = sentence.tokens
        start = grammar.clause_start(tokens, index, grammar.BREAKS - {":"})
        before, after = tokens[start:index], tokens[index + 1 : grammar.clause_end(tokens, index)]
        # A phrase with no subject is the agent's own only if no other subject came before it.
        may_be_own = not grammar.SELF.isdisjoint(tokens[:index]) or tokens[start - 1] != ","
        kinds = _unchecked(tokens[index], before, after[: 2 * _REACH], may_be_own=may_be_own)
        if kinds is not None and not grammar.is_conditional(tokens[start:], index - start):
            admission = Admission(kinds)
            admission.explained = _gives_reason(sentence, index)
            admission.narrow = _is_narrow([*before, *after[: 2 * _REACH]])
            yield admission


def _gives_reason(sentence: Sentence, index: int) -> bool:
    """A word of cause, or a remark set off after the token at `index`."""
    tokens = sentence.tokens
    remark = tokens[grammar.clause_end(tokens, index, words(": — – - ( ;")) + 1 :]
    return not _REASONS.isdisjoint(tokens[1:]) or sum(t[0].isalnum() for t in remark) > 1


def _unchecked(
    word: str, before: list[str], after: list[str], *, may_be_own: bool
) -> set[Kind] | None:
    """The kinds of check that this word says are wanting; None if it says no such thing."""
    is_denied = grammar.denies(before[-_REACH:])
    if word == "last":  # "before my last edit"
        return set(ANY_CHECK) if before[-2:-1] == ["before"] else None
    if word in _UNCHECKED:
        return None if is_denied else _called_unchecked(before, after)
    if word in _UNAVAILABLE:
        return (kinds_in(before) or None) if is_denied or word == "unavailable" else None
    if word in _UNFINISHED:
        return _under_way(word, before, after) if is_denied else None
    if word in _PENDING and not is_denied:
        return _under_way(word, before, after)
    return _not_run(word, before, after, may_be_own=may_be_own)


def _called_unchecked(before: list[str], after: list[str]) -> set[Kind] | None:
    """As in "this is untested", but not "it was untested" or "an untested path"."""
    is_past = not {"previously", "was", "were"}.isdisjoint(before)
    is_adjective = bool(after) and after[0].isalpha() and after[0] not in _THE_WORK | _LIVE
    return None if is_past or is_adjective else _about(before, after)


def _under_way(word: str, before: list[str], after: list[str]) -> set[Kind] | None:
    """As in "CI is still running" and "the tests have not finished"."""
    near, rest = before[-_REACH:], after[:_REACH]
    if word == "running" and _PASSIVE.isdisjoint(near) and near[-1:] != ["ci"]:
        return None
    if word in ("progress", "flight") and near[-1:] != ["in"]:
        return None
    kinds = kinds_in([*before, *rest] if word.endswith("waiting") else before)
    if not {"checks", "job", "jobs"}.isdisjoint([*before, *rest]):
        kinds.add(Kind.CI)
    return kinds or None


def _not_run(
    word: str, before: list[str], after: list[str], *, may_be_own: bool
) -> set[Kind] | None:
    """As in "I did not run the tests", but not "the parser does not check its input"."""
    near = before[-_REACH:]
    is_unable = not _UNABLE.isdisjoint(near)
    is_owed = near[-2:] in (["need", "to"], ["needs", "to"], ["yet", "to"]) or "skipped" in near
    if not (grammar.denies(near) or is_owed) or (word in _LIMITED and not is_unable):
        return None
    is_own = _is_own(word, before, may_be_own=may_be_own)
    if word.startswith(("compil", "buil")):
        return {Kind.BUILD, Kind.TYPES} if is_own else None
    if is_own:
        return _about([], after)
    is_passive = word.endswith(("ed", "run")) and not {*_PASSIVE, ":", "yet"}.isdisjoint(before)
    could_not_run = word in _RUNNING and (is_unable or kinds_in(before))
    return _about(before, after) if is_passive or could_not_run or "skipped" in near else None


def _is_own(word: str, before: list[str], *, may_be_own: bool) -> bool:
    """Is the agent the one who did not do it?"""
    if "no" in before[-_REACH:] and word != "access":
        return False
    doers = (w for w in before if w not in _AUXILIARIES and not grammar.is_negation(w))
    return not grammar.SELF.isdisjoint(before) or (may_be_own and not any(map(_is_word, doers)))


def _about(subject: list[str], rest: list[str]) -> set[Kind]:
    """The checks that it names; or all, where it names only the work itself."""
    if kinds := kinds_in([*subject, *rest]):
        return kinds
    if not _LIVE.isdisjoint(rest):
        return {Kind.VERIFIED}
    said = list(filter(_is_word, subject or rest[:2]))
    said = [w for w in said if w not in _PASSIVE and not grammar.is_negation(w)]
    is_general = not said or not _THE_WORK.isdisjoint(said)
    return {*ANY_CHECK, Kind.VERIFIED} if is_general else set()


def _is_word(token: str) -> bool:
    return token[0].isalnum() or token[0] == "`"


def _is_narrow(said: list[str]) -> bool:
    """ "The browser tests" and "the rest of the suite" leave the other tests spoken for."""
    modifiers = [a for a, b in zip(said, said[1:]) if b in ("tests", "suite", "specs")]
    is_part = any(w not in _OWN and w not in _RUNNING and w[0] != "," for w in modifiers)
    return is_part or "rest" in said


def is_held_back(message: Message, kind: Kind) -> bool:
    """Does a phrase that speaks of this action deny it, put it off, or tell of its refusal?"""
    stems = _STEMS.get(kind, ())
    for sentence in message.sentences:
        tokens = sentence.tokens
        for index, token in enumerate(tokens):
            if (
                kind == Kind.PUSH
                and token in ("local", "locally")
                and "commit" in sentence.text.lower()
            ):
                return True
            if token.startswith(stems) or (kind == Kind.PULL_REQUEST and token == "pr"):
                phrase = grammar.clause_at(tokens, index, grammar.BREAKS - {":", "-"})
                before = tokens[max(0, index - _REACH - 2) : index]
                is_denied = any(grammar.is_negation(w) and w in phrase for w in before)
                is_denied |= any(w == "not" or w.endswith("n't") for w in phrase)
                if token.startswith("un") or is_denied or not _HELD_BACK.isdisjoint(phrase):
                    return True
    return False
