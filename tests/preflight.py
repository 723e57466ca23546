"""What the install scripts run first: the quick tests, on a copy and in an empty home.

Usage: python3 preflight.py SCRATCH_FOLDER
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MARKS_TO_A_LINE = 70  # PowerShell may pass on only whole lines
_USERS_OWN = ("BACKCHECK", "CLAUDE_", "CODEX_", "COPILOT_", "GEMINI_")


def main(scratch):
    print("Running the quick tests", end="", flush=True)
    try:
        passed, report = run(scratch / "tests", scratch / "home")
    except OSError as error:
        passed, report = False, str(error)
    print(flush=True)
    if passed:
        print("  {} passed in {}".format(*re.findall(r"(?m)^Ran (.*) in (\S+)", report)[-1]))
    elif "No space left on device" in report:
        print("  The disk is full.", file=sys.stderr)
    else:
        print(*report.splitlines()[-40:], sep="\n", file=sys.stderr)
    return int(not passed)


def run(copy, home):
    shutil.copytree(ROOT, copy, ignore=_hidden)
    home.mkdir()
    environment = {k: v for k, v in os.environ.items() if not k.startswith(_USERS_OWN)}
    with subprocess.Popen(
        [sys.executable, "-E", "-s", "-m", "unittest", "tests.quick"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        cwd=copy,
        env={**environment, "HOME": str(home), "USERPROFILE": str(home), "TZ": "UTC"},
    ) as tests:
        first_line = b""
        while (mark := tests.stdout.read(1)).strip():  # unittest prints one for each test
            print("." if len(first_line) % MARKS_TO_A_LINE else "\n  .", end="", flush=True)
            first_line += mark
        report = first_line + mark + tests.stdout.read()
    return tests.returncode == 0, report.decode(errors="replace")


def _hidden(folder, names):
    """Such as .git and .venv."""
    hidden = {name for name in names if name.startswith(".")} - {".claude-plugin"}
    return hidden if Path(folder) == ROOT else ()


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
