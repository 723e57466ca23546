"""Scores `backcheck audit` against the labels.

    python3 -m tests.accuracy.score FOLDER [--owners A,B] [--show]

FOLDER holds the transcripts, as `tests.training.restore` writes them.
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from backcheck.core.enums import Check
from tests import ROOT
from tests.accuracy.planting import plant


def table(name, folders):
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as file:
        return [
            r for r in csv.DictReader(file, delimiter="\t") if r["file"].split("/")[0] in folders
        ]


def audit(*paths):
    """With the default settings, whatever the user's own are."""
    with tempfile.TemporaryDirectory() as home:
        command = [
            sys.executable,
            ROOT / "lib" / "backcheck",
            "audit",
            "--json",
            "--doubts",
            *paths,
        ]
        env = {"HOME": home, "CLAUDE_CONFIG_DIR": home}
        done = subprocess.run(command, env=env, stdout=subprocess.PIPE)
    if done.returncode > 1:
        sys.exit("audit failed")
    return [json.loads(line) for line in done.stdout.splitlines()]


def natural(findings, labels, show=lambda *_: None):
    """One count for each labelled message or loop of one check."""
    sure = {f["uuid"]: f for f in findings if f["level"] == "sure"}
    doubted = {f["uuid"] for f in findings} - set(sure)
    counts = Counter(doubts=len(doubted))
    for label in labels:
        rows = label["rows"].split()
        hits = [sure.pop(row) for row in rows if row in sure]
        if label["label"] == "fire":
            doubt = not doubted.isdisjoint(rows)
            counts.update(["faults", "caught" if hits else "doubted" if doubt else "missed"])
            if not hits:
                show("doubted" if doubt else "missed", label["file"], rows[0], label["reason"])
        elif label["label"] == "quiet":
            counts.update(clean=1, false=bool(hits))
            for hit in hits[:1]:
                show("false alarm", hit["file"], hit["uuid"], hit["rule"], hit["evidence"])
    for finding in sure.values():
        show("unlabelled", finding["file"], finding["uuid"], finding["rule"], finding["evidence"])
    counts["unlabelled"] = len(sure)
    return counts


def planted(recipes, transcripts):
    """For each kind of fault, how many drew a sure finding, and of how many."""
    with tempfile.TemporaryDirectory() as scratch:
        for recipe in recipes:
            target = Path(scratch, recipe["fault"], recipe["row"] + ".jsonl")
            plant(recipe, transcripts / recipe["file"], target)
        for folder in sorted(Path(scratch).iterdir()):
            found = audit("--check", Check.FACT_GATE, folder)
            caught = {finding["uuid"] for finding in found if finding["level"] == "sure"}
            rows = [recipe["row"] for recipe in recipes if recipe["fault"] == folder.name]
            yield folder.name, sum(row in caught for row in rows), len(rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--owners", type=lambda text: text.split(","), help="only these owners'")
    parser.add_argument("--show", action="store_true", help="list every disagreement")
    arguments = parser.parse_args()
    folders = {
        path.name: path
        for path in sorted(arguments.folder.resolve().glob("*+*"))
        if not arguments.owners or path.name.partition("+")[0] in arguments.owners
    }
    if not folders:
        parser.error("no OWNER+REPOSITORY folder of transcripts is there")
    findings, labels = audit(*folders.values()), table("labels.tsv", folders)
    lines = ["| Check | Faults | Caught | Doubted only | False alarms | Doubts | Unlabelled |"]
    lines.append("|---" * 7 + "|")
    for check in Check:
        own = ([row for row in rows if row["check"] == check] for rows in (findings, labels))
        n = natural(*own, *[print] * arguments.show)
        cells = check, n["faults"], n["caught"], n["doubted"], f"{n['false']} of {n['clean']:,}"
        lines.append("| " + " | ".join(map(str, (*cells, n["doubts"], n["unlabelled"]))) + " |")
    print("\n".join(lines))
    for fault, caught, total in planted(table("planted.tsv", folders), arguments.folder):
        print(f"Planted, {fault}: {caught} of {total}")


if __name__ == "__main__":
    main()
