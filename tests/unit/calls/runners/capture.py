"""Record real output again: `python3 -m tests.unit.calls.runners.capture pytest jest`.

Each tool must be on PATH. JavaScript samples borrow the folder named by NODE_MODULES.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.unit.calls.runners.sample import FOLDER, load, save

# Where a tool is installed says nothing about its format.
INSTALL_PATH = re.compile(r"(?<![\w.])/(?:tmp|root|home|Users|opt|var|work)/[\w./@+-]*/")


def run(command, folder):
    done = subprocess.run(
        ["bash", "-c", command],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    output = done.stdout.decode("utf-8", "replace").replace(str(folder), "/project")
    return INSTALL_PATH.sub("/tools/", output).replace("\r", "").rstrip(), done.returncode


def capture(sample, folder):
    for name, text in sample.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    if "package.json" in sample.files:
        (folder / "node_modules").symlink_to(os.environ["NODE_MODULES"])
    for case in sample.cases:
        case.output, case.exit_code = run(case.command, folder)
    asks_version = sample.heading.split("`")[1]
    version = re.search(r"\d+(\.\d+)+", run(asks_version, folder)[0]).group()
    sample.heading = f"version: {version}, from `{asks_version}`"
    save(sample)


def main(names):
    for name in names:
        sample = load(FOLDER / f"{name}.txt")
        with tempfile.TemporaryDirectory() as scratch:
            capture(sample, Path(scratch).resolve() / "shop")
        print(name, sample.heading)


if __name__ == "__main__":
    main(sys.argv[1:])
