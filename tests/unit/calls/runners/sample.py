"""The sample files: one for each tool, holding a tiny project and what the tool printed for it.

A file opens with "version: 0, from `TOOL --version`", whose number capture.py fills in, or with
`not captured: ...` if it was written from the tool's documented format. Each section starts with a
line of one of these forms:

    @@ file PATH
    @@ run KIND OUTCOME [PASSED] [NAME OF A FAILING TEST]

A run's section is `$ COMMAND`, its output, and `[exit N]`. The `@@ run` line is the expected
reading, which capture.py never rewrites. PASSED is a count, or `-` if the tool shows none.
"""

from dataclasses import dataclass, field
from pathlib import Path

FOLDER = Path(__file__).with_name("samples")


@dataclass
class Case:
    expected: str
    command: str
    output: str = ""
    exit_code: int = 0

    def __post_init__(self):
        self.kind, self.outcome, count, self.failure = [*self.expected.split(" ", 3), "", ""][:4]
        self.passed = int(count) if count.isdigit() else None


@dataclass
class Sample:
    path: Path
    heading: str
    files: dict = field(default_factory=dict)
    cases: list = field(default_factory=list)

    @property
    def captured(self):
        return self.heading.startswith("version:")


def load(path):
    heading, *sections = ("\n" + path.read_text(encoding="utf-8")).split("\n@@ ")
    sample = Sample(path, heading.strip())
    for section in sections:
        title, *lines = section.rstrip("\n").split("\n")
        word, _, rest = title.partition(" ")
        if word == "file":
            sample.files[rest] = "\n".join(lines) + "\n"
            continue
        exit_code = int(lines.pop()[6:-1]) if lines[-1].startswith("[exit ") else 0
        sample.cases.append(Case(rest, lines[0][2:], "\n".join(lines[1:]), exit_code))
    return sample


def load_all():
    return [load(path) for path in sorted(FOLDER.glob("*.txt"))]


def save(sample):
    parts = [sample.heading + "\n"]
    parts += [f"@@ file {name}\n{text}" for name, text in sample.files.items()]
    for case in sample.cases:
        output = case.output + "\n" if case.output else ""
        parts.append(f"@@ run {case.expected}\n$ {case.command}\n{output}[exit {case.exit_code}]\n")
    sample.path.write_text("".join(parts), encoding="utf-8")
