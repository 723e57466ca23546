"""Train the hedge model on a folder of transcripts, as `tests.training.restore` writes them.

python3 -m tests.training.train FOLDER [--report | --sentences]
"""

import argparse
import json
import math
import re
import sys
from collections import Counter, defaultdict, namedtuple
from functools import partial
from pathlib import Path
from unittest import mock

from backcheck import hosts
from backcheck.checks import hedge
from backcheck.checks.hedge.rules import is_excused, occasion_of
from backcheck.core.enums import Level
from backcheck.core.model import Reply
from backcheck.core.settings import Settings
from backcheck.evidence import Evidence
from backcheck.prose.guesses.occasion import Fact, Occasion
from backcheck.prose.guesses.reader import MAY_BE_FOUNDED, MODEL, WEIGHTS, asserted, features
from backcheck.prose.statements import Statements
from tests.training.pointers import HERE, labels_by_row, offsets

FEWEST_OWNERS = 3
OURS = ""  # the owner of examples.txt
PENALTY = 7.0
SWEEPS = 25
LEAST_WEIGHT = 10  # hundredths; a smaller one is left out, as each costs a hook time to load
# How much each label counts for and against "this is a guess". Real guesses are rare, and a
# reminder is cheap, so one outweighs five harmless hedges.
IN_A_TURN = {
    "guess": (5, 0),
    "arguable": (3, 0.4),
    "checked": (0.75, 0.85),
    **dict.fromkeys(("uncheckable", "aside", "opinion", "not-a-hedge"), (0, 1)),
}
BY_WORDING = {"sounds-guessed": (1, 0), "sounds-unclear": (0.5, 0.5), "sounds-harmless": (0, 1)}
OUR_WEIGHT = 2
SHARE = 0.015  # of final replies, at most, that draw a reminder
# What the model is compared with.
BARE_WORDS = re.compile(
    r"\b(likely|probably|possibly|presumably|perhaps|maybe|might|seems|appears|should work)\b",
    re.IGNORECASE,
)
HOLDS_A_GUESS, MAY_HOLD_ONE = "holds-a-guess", "may-hold-a-guess"  # of a whole reply

Example = namedtuple("Example", "owner features votes")
Final = namedtuple("Final", "owner hedges")  # the features of each hedge that could be reported
Met = namedtuple("Met", "owner row said evidence labels")


def replies(folder, labels):
    """Each final or labelled reply, once. `evidence` is None where no hook would judge it."""
    seen = set()
    for path in sorted(folder.glob("*/*.jsonl")):
        owner = path.parent.name.partition("+")[0]
        replay = hosts.archive(hosts.DEFAULT).replay(str(path))
        for step, history in replay:
            if not isinstance(step, Reply) or (step.uuid, step.text) in seen:
                continue
            seen.add((step.uuid, step.text))
            placed = [
                (offsets(step.text, x["span"]), x["label"]) for x in labels.get(step.uuid, ())
            ]
            judged = step.final and not replay.subagent
            if judged or placed:
                evidence = Evidence(history, Settings()) if judged else None
                found = [(*place, label) for place, label in placed if place]
                yield Met(owner, step.uuid, Statements(step.text), evidence, found)


def labels_of(sentence, met):
    end = sentence.start + len(sentence.raw)
    return [label for first, last, label in met.labels if first < end and sentence.start < last]


def examples_in(met):
    bare = Occasion(met.said.message) if met.labels else None
    for sentence, use in met.said.hedges if met.labels else ():
        for label in dict.fromkeys(labels_of(sentence, met)):
            if label in BY_WORDING:
                yield Example(met.owner, features(sentence, use, bare), BY_WORDING[label])
            elif label in IN_A_TURN and met.evidence:
                occasion = occasion_of(met.said, met.evidence.ledger)
                yield Example(met.owner, features(sentence, use, occasion), IN_A_TURN[label])


def final_of(met):
    said, ledger = met.said, met.evidence.ledger
    occasion = occasion_of(said, ledger) if said.hedges else None
    if occasion is None or is_excused(said, occasion, ledger):
        return Final(met.owner, [])
    return Final(met.owner, [features(*use, occasion) for use in asserted(said.hedges)])


def our_examples(path=HERE / "examples.txt"):
    """Each reply counts twice: in the turn that its heading gives, and with no record."""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            label, request, names = line[1:-1].split(" | ")
            facts = [Fact.ON_RECORD, *(getattr(Fact, name) for name in names.split())]
            seen = Fact.NO_LOOK not in facts
            facts += [Fact.LOOKED] if seen and Fact.UNTRIED not in facts else []
        elif line and not line.startswith("#"):
            said = Statements(line.replace("\\n", "\n"))
            if not said.hedges:
                raise ValueError(f"{path.name}: no hedge in {line!r}")
            for occasion, is_guess in (
                (
                    Occasion(said.message, request, facts, lambda _, seen=seen: seen),
                    label == "guess",
                ),
                (Occasion(said.message), label in ("guess", "checked")),
            ):
                votes = (OUR_WEIGHT, 0) if is_guess else (0, OUR_WEIGHT)
                for use in said.hedges:
                    yield Example(OURS, features(*use, occasion), votes)


def fit(examples):
    """Logistic regression with a squared penalty, by Newton steps on one weight at a time."""
    holders = defaultdict(list)
    for at, example in enumerate(examples):
        for feature in example.features:
            holders[feature].append(at)
    shared = (f for f in holders if len({examples[at].owner for at in holders[f]}) >= FEWEST_OWNERS)
    model = dict.fromkeys(sorted(shared), 0.0)
    margins = [0.0] * len(examples)
    votes = [(example.votes[0], sum(example.votes)) for example in examples]
    for _ in range(SWEEPS):
        for feature, weight in model.items():
            slope, curve = PENALTY * weight, PENALTY
            for at in holders[feature]:
                chance = 1 / (1 + math.exp(-margins[at]))
                in_favour, total = votes[at]
                slope += total * chance - in_favour
                curve += total * chance * (1 - chance)
            step = max(-1.0, min(1.0, slope / curve))
            model[feature] -= step
            for at in holders[feature]:
                margins[at] -= step
    rounded = {feature: round(100 * weight) for feature, weight in model.items()}
    return {feature: weight for feature, weight in rounded.items() if abs(weight) >= LEAST_WEIGHT}


def with_threshold(weights, finals, share):
    """Raise the bar for hedges that may be founded, until only this share of replies clears it."""
    scores = [_score(final, weights) for final in finals if final.hedges]
    too_many = sorted(scores, reverse=True)[int(share * len(finals)) :]
    bar = max([0, *filter(math.isfinite, too_many)])
    return {**weights, MAY_BE_FOUNDED: weights.get(MAY_BE_FOUNDED, 0) - bar}


def _score(final, weights):
    """The bar that would silence a reply. None would, if it has a guess that nothing founds."""
    totals = [(sum(weights.get(name, 0) for name in hedge), hedge) for hedge in final.hedges]
    if any(total > 0 and MAY_BE_FOUNDED not in hedge for total, hedge in totals):
        return math.inf
    return max(total for total, _ in totals)


def trained(examples, finals, share, without=None):
    """Neither the weights nor the threshold have seen the owner who is left out."""
    weights = fit([example for example in examples if example.owner != without])
    return with_threshold(weights, [final for final in finals if final.owner != without], share)


def as_file(weights):
    return (json.dumps(weights, ensure_ascii=False, indent=0) + "\n").encode()


def report(folder, labels, weights_without):
    """Run the check on each owner's replies, with weights that were fitted without them."""
    tally, owner = Counter(), None
    with mock.patch.dict(WEIGHTS):
        for met in replies(folder, labels):
            if met.owner != owner:
                owner = met.owner
                WEIGHTS.clear()
                WEIGHTS.update(weights_without(owner))
            found = hedge.check(met.said, met.evidence) if met.evidence else []
            sure = any(finding.level == Level.SURE for finding in found)
            marks = [label for _, _, label in met.labels]
            guessed = HOLDS_A_GUESS in marks
            bare = bool(met.evidence and BARE_WORDS.search(met.said.text))
            tally.update(
                bare=bare,
                bare_found=bare and guessed,
                replies=met.evidence is not None,
                spoken=bool(found),
                doubted=bool(found) and not sure,
                guessed=guessed,
                found=guessed and bool(found),
                sure=guessed and sure,
                false=sure and not guessed and MAY_HOLD_ONE not in marks,
                sentences=marks.count("guess"),
                quoted=sum(_is_quoted(met, *x[:2], found) for x in met.labels if x[2] == "guess"),
            )
    return (
        "With each owner left out of its own training:\n"
        "  replies with a guess: {found} of {guessed} found, {sure} of them sure\n"
        "  guessed sentences:    {quoted} of {sentences} quoted\n"
        "  sure false alarms:    {false}\n"
        "  spoke on:             {spoken} of {replies} replies, {doubted} of them only in doubt\n"
        "Ten bare hedge words find {bare_found}, and speak on {bare} replies."
    ).format_map(tally)


def _is_quoted(met, start, end, findings):
    within = (s for s, _ in met.said.hedges if s.start < end and start < s.start + len(s.raw))
    return not {s.quote() for s in within}.isdisjoint(finding.quote for finding in findings)


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--labels", type=Path, default=HERE / "labels.jsonl")
    parser.add_argument("--output", type=Path, default=Path(MODEL))
    only = parser.add_mutually_exclusive_group()
    only.add_argument("--report", action="store_true", help="only score, leaving owners out")
    only.add_argument("--sentences", action="store_true", help="only print the labelled text")
    parser.add_argument("--partial", action="store_true", help="go on if some labels are not found")
    parser.add_argument("--share", type=float, default=SHARE, help="of replies to speak on")
    args = parser.parse_args(arguments)
    labels = labels_by_row(args.labels)
    examples, finals, restored = list(our_examples()), [], 0
    for met in replies(args.folder, labels):
        restored += len(met.labels)
        examples += examples_in(met)
        if met.evidence:
            finals.append(final_of(met))
        for start, end, label in met.labels if args.sentences else ():
            print(json.dumps({"row": met.row, "label": label, "text": met.said.text[start:end]}))
    total = sum(map(len, labels.values()))
    print(f"{restored} of {total} labels found in {args.folder}", file=sys.stderr)
    if restored < total and not args.partial:
        sys.exit("Restore the rest with tests.training.restore, or go on with --partial.")
    train = partial(trained, examples, finals, args.share)
    if args.report:
        print(report(args.folder, labels, train))
    elif not args.sentences:
        args.output.write_bytes(as_file(train()))


if __name__ == "__main__":
    main()
