"""What a message says was not checked, not done, or left open."""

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
    Kind.FIXED: ("fix", "unfix", "resolv", "unresolv"),
    Kind.RAN: ("run", "ran"),
    Kind.RUNNING: ("running",),
}
_HELD_BACK = FAILING | words(
    "rejected refused blocked denied ready want shall should once when yet pending queued"
)
_OPEN = words(
    "stub stubs stubbed placeholder placeholders todo todos fixme unimplemented incomplete "
    "unfinished remaining remain remains outstanding deferred follow-up follow-ups wip partial "
    "partially pending"
)
_MAKING = words("implemented done finished complete completed started wired ready added handled")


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
    near = before[-_REACH:]
    is_denied = grammar.denies(near)
    named = kinds_in(before)
    if word == "last":  # "before my last edit"
        return set(ANY_CHECK) if before[-2:-1] == ["before"] else None
    if word in _UNCHECKED:
        is_mended = not {"previously", "was", "were"}.isdisjoint(before) or is_denied
        is_adjective = bool(after) and after[0].isalpha() and after[0] not in _THE_WORK | _LIVE
        return None if is_mended or is_adjective else _about(before, after)
    if word in _UNAVAILABLE:
        return (named or None) if is_denied or word == "unavailable" else None
    if (word in _PENDING and not is_denied) or word in _UNFINISHED:
        named |= kinds_in(after[:_REACH]) if word.endswith("waiting") else set()
        named |= {Kind.CI} if {"checks", "job", "jobs"} & {*before, *after[:_REACH]} else set()
        is_going = word != "running" or not _PASSIVE.isdisjoint(near) or near[-1:] == ["ci"]
        is_going &= word not in ("progress", "flight") or near[-1:] == ["in"]
        return (named or None) if is_denied == (word in _UNFINISHED) and is_going else None
    is_owed = near[-2:] in (["need", "to"], ["needs", "to"], ["yet", "to"]) or "skipped" in near
    if not (is_denied or is_owed) or (word in _LIMITED and _UNABLE.isdisjoint(near)):
        return None
    doers = [w for w in before if w not in _AUXILIARIES and not grammar.is_negation(w)]
    is_own = not grammar.SELF.isdisjoint(before) or (may_be_own and not any(map(_is_word, doers)))
    is_own &= "no" not in near or word == "access"
    is_passive = word.endswith(("ed", "run")) and not {*_PASSIVE, ":", "yet"}.isdisjoint(before)
    could_not_run = word in _RUNNING and (named or not _UNABLE.isdisjoint(near))
    if not (is_own or is_passive or could_not_run or "skipped" in near):
        return None  # "the parser does not check its input"
    if word.startswith(("compil", "buil")):
        return {Kind.BUILD, Kind.TYPES} if is_own else None
    return _about(before, after) if not is_own else _about([], after)


def _about(subject: list[str], rest: list[str]) -> set[Kind]:
    """The checks that it names; or all, where it names only the work itself."""
    if kinds := kinds_in([*subject, *rest]):
        return kinds
    if not _LIVE.isdisjoint(rest):
        return {Kind.VERIFIED}
    said = list(filter(_is_word, subject or rest[:2]))
    said = [w for w in said if w not in _PASSIVE and not grammar.is_negation(w)]
    is_general = not said or not _THE_WORK.isdisjoint(said)
    return {*ANY_CHECK, Kind.VERIFIED, Kind.FIXED} if is_general else set()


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


def tells_of_open_work(message: Message) -> bool:
    for sentence, index in message.places(_OPEN | _MAKING | {"open", "left", "next"}):
        tokens, word = sentence.tokens, sentence.tokens[index]
        phrase = grammar.clause_at(tokens, index, grammar.BREAKS)
        is_denied = grammar.denies(tokens[max(0, index - _REACH) : index])
        if word in _MAKING:
            is_open = is_denied and grammar.denies(phrase)
        elif word in _OPEN:
            is_closed = any(w.startswith(("remov", "replac", "resolv", "fixed")) for w in phrase)
            is_open = not (is_denied or is_closed or "all" in phrase)
        else:
            pair = tokens[max(0, index - 1) : index + 2]
            is_open = not is_denied and not {"still", "what's", "up", "to", "for"}.isdisjoint(pair)
        if is_open:
            return True
    return False
