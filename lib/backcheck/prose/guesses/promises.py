"""Tells the "should" of an expected outcome from the "should" of a duty."""

from __future__ import annotations

from backcheck.core.patterns import words

_SKIPPED = words("now all both also still just hopefully be no longer")
_PEOPLE = words("i we you they someone user users caller callers")
WORKS = words("work working pass passing succeed compile fixed resolved gone")
# These are as often a requirement, unless the sentence speaks of a change for the better.
RUNS = words("run build start load")
_BETTER = words("now cleanly fine successfully")
FAILS = words("crash fail throw hang error")
MENDS = words("fix solve resolve")
_REMEDIES = words("this that these it which change changes fix fixes patch edit added made")
# What follows when the verb has another sense: "pass a list", "work like", "resolve to".
_OTHER_SENSE = words("a an the this that its their it them like by through to for before every")


def promise_end(tokens: list[str], at: int) -> int:
    """Given the place of a "should", where its promise of success ends; 0 if it makes none."""
    subject, after = tokens[max(0, at - 2) : at], tokens[at + 1 : at + 12]
    place = next((n for n, token in enumerate(after[:4]) if token not in _SKIPPED), None)
    if place is None or not _PEOPLE.isdisjoint(subject[-1:]):
        return 0
    verb, following = after[place], "".join(after[place + 1 : place + 2])
    if verb in MENDS:
        promised = following != "to" and not _REMEDIES.isdisjoint(subject)
    elif verb in FAILS:
        promised = "longer" in after[:place]
    elif following in _OTHER_SENSE or following.startswith("`"):
        promised = False
    elif verb in RUNS or not subject:
        promised = (verb in RUNS or verb in WORKS) and not _BETTER.isdisjoint(after)
    else:
        promised = verb in WORKS
    return at + place + 2 if promised else 0
