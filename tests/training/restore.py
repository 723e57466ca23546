"""Restore the labelled transcripts from clones of the repositories that published them.

python3 -m tests.training.restore CLONES FOLDER [--fetch]
"""

import argparse
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from tests.training.pointers import HERE, file_of, read


def git(clone, *arguments):
    return subprocess.run(["git", "-C", str(clone), *arguments], capture_output=True)


def fetch(clone, url, commits):
    """Transcripts often lie on a branch of their own, so each commit is asked for by its hash."""
    if not clone.exists():
        clone.mkdir(parents=True)
        git(clone, "init", "--quiet", "--bare")
    for commit in commits:
        if git(clone, "cat-file", "-e", commit).returncode:
            git(clone, "fetch", "--quiet", url, f"{commit}:refs/transcripts/{commit}")


def restore(sources, clones, folder, host=None):
    """Write each transcript that is not there yet, and return the sources that were not found."""
    wanted = defaultdict(list)
    for source in sources:
        if not (folder / file_of(source)).exists():
            wanted[source["repo"]].append(source)
    missing = []
    for repo, group in wanted.items():
        clone = clones / repo
        if host:
            fetch(clone, f"{host}/{repo}", dict.fromkeys(source["commit"] for source in group))
        for source in group:
            blob = git(clone, "cat-file", "blob", source["blob"])
            if blob.returncode:
                missing.append(source)
                continue
            target = folder / file_of(source)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(blob.stdout)
    return missing


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clones", type=Path, help="holds a clone at OWNER/REPO for each repository")
    parser.add_argument("folder", type=Path, help="gets OWNER+REPO/BLOB.jsonl for each transcript")
    parser.add_argument("--fetch", action="store_true", help="first fetch what the clones lack")
    parser.add_argument("--host", default="https://github.com", help="where to fetch from")
    parser.add_argument("--sources", type=Path, default=HERE / "sources.jsonl")
    args = parser.parse_args(arguments)
    sources = read(args.sources)
    missing = restore(sources, args.clones, args.folder, args.host if args.fetch else None)
    for repo in sorted({source["repo"] for source in missing}):
        print(f"{args.clones / repo} lacks some transcripts", file=sys.stderr)
    print(f"{len(sources) - len(missing)} of {len(sources)} transcripts are in {args.folder}")
    return int(bool(missing))


if __name__ == "__main__":
    sys.exit(main())
