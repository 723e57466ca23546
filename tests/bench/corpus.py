"""Times `audit` and `stats` over a folder of transcripts, against only parsing its lines.

    python3 tests/bench/corpus.py FOLDER

Each is a process of its own, measured by elapsed time, by the CPU time of it and its
workers, and by the peak memory of the largest of them. Linux and macOS only.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[2] / "lib" / "backcheck"
PARSE_ONLY = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.jsonl"):
    with path.open("rb") as file:
        for line in file:
            try:
                json.loads(line)
            except ValueError:
                pass
"""


def measure(arguments, home):
    """Elapsed seconds, CPU seconds and peak megabytes of one Python process."""
    start = time.monotonic()
    child = subprocess.Popen(
        [sys.executable, *arguments],
        env={"HOME": home, "CLAUDE_CONFIG_DIR": home},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    complaints = child.stderr.read()
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if complaints or child.returncode not in (0, 1):
        sys.exit(f"The run ended with {child.returncode}:\n{complaints.decode()}")
    unit = 1 if sys.platform == "darwin" else 1024
    return time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    sizes = [path.stat().st_size for path in options.folder.rglob("*.jsonl")]
    if not sizes:
        parser.error(f"no transcripts in {options.folder}")
    jobs = {
        "json.loads": ["-c", PARSE_ONLY, options.folder],
        "audit": [PACKAGE, "audit", "--json", options.folder],
        "stats": [PACKAGE, "stats", "--json", options.folder],
    }
    runs = {name: [] for name in jobs}
    with tempfile.TemporaryDirectory() as home:
        for _ in range(options.rounds):  # in turn, so that a busy spell slows all alike
            for name, arguments in jobs.items():
                runs[name].append(measure(arguments, home))
    medians = {name: list(map(statistics.median, zip(*runs[name]))) for name in jobs}
    print(f"{len(sizes):,} files, {sum(sizes) / 1e6:,.0f} MB, median of {options.rounds}")
    print("| Job | Elapsed | Ratio | CPU | Ratio | Peak MB a process |\n|---|---|---|---|---|---|")
    for name, (*times, peak) in medians.items():
        cells = (f"{t:.1f} s | {t / base:.1f}" for t, base in zip(times, medians["json.loads"]))
        print(f"| `{name}` | {' | '.join(cells)} | {peak:.0f} |")


if __name__ == "__main__":
    main()
