"""What task runners and git hooks say about the steps that they run."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.calls.runners import tasks
from backcheck.calls.runners.output import lines_with, unprefixed
from backcheck.calls.runners.run import FAILED, PASSED, Outcome, Run
from backcheck.calls.runners.table import BY_NAME, tool_kind

_TASK_FAILURES = (
    "ELIFECYCLE", "ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL", "npm error Lifecycle script",
    "error Command failed with exit code", "error: script ", "run failed: command",
    "make: *** [", "error: Recipe ", "ERROR task failed", "task: Failed to run task",
)  # fmt: skip
# Some lack their first letter, which tools write in either case.
_MISUSE = (
    # no such program
    "command not found", ": not found", "is not recognized as", "No module named", '" not found',
    "Failed to spawn", "could not determine executable", "no such command", "ermission denied",
    # no such task
    "Missing script", "Script not found", "_NO_SCRIPT", "ERR_PNPM_NO_", "No rule to make target",
    "no task", "does not contain recipe", "No projects matched",
    # no such project
    "Could not read package.json", "could not find `Cargo.toml`", "go.mod file not found",
    "does not contain main module", "cannot find main module", "couldn't find an eslint.config",
    "can't load config", "MSB1003", "MSB1009", "error TS5", "no POM in this directory",
    # no such file
    "o such file or directory", "directory not found", "no matches found", "No files matching",
    "can't read file", "Cannot read file", "does not exist.", "error TS6053", "ERROR: not found:",
    "matched no packages", "no Go files",
    # wrong usage
    "unrecognized arguments", "unexpected argument", "nknown option", "nknown flag", "Usage: ",
    "usage: ", "nvalid option", "flag provided but not defined", "syntax error near",
    "parse error near",
    # nowhere to run
    "Cannot connect to the Docker", "is not running", "EnvironmentLocationNotFound", "not trusted",
    "parallel golangci-lint is running",
)  # fmt: skip
# Hook runners print a verdict beside each hook's name: (text, whether it comes first, outcome).
_VERDICTS = (
    ("...Passed", False, PASSED),
    ("...Failed", False, FAILED),
    ("[COMPLETED] ", True, PASSED),
    ("[FAILED] ", True, FAILED),
)
_LEFTHOOK_VERDICTS = (
    ("✓ ", True, PASSED),
    ("✔️ ", True, PASSED),
    ("✗ ", True, FAILED),
    ("🥊 ", True, FAILED),
)
_MAX_ANNOUNCED = 20


def task_failure(text: str) -> str:
    """The line with which a task runner gives up; it shows even behind a pipe."""
    return _first_line(text, _TASK_FAILURES)


def misuse(text: str) -> str:
    """A line that says that a command could not start."""
    return _first_line(text, _MISUSE)


def _first_line(text: str, phrases: tuple[str, ...]) -> str:
    phrase = next((phrase for phrase in phrases if phrase in text), "")
    return next(lines_with(text, phrase))[1].strip() if phrase else ""


def announced(text: str) -> list[str]:
    """The command lines that task runners print as they start: `> tsc`, `[lint] $ ruff check`."""
    found: list[tuple[int, str]] = []
    for mark in ("> ", "$ "):
        for start, line in lines_with(text, mark):
            if line.startswith(mark) or f"] {mark}" in line or f": {mark}" in line:
                found += [(start, part[2:]) for part in unprefixed(line) if part.startswith(mark)]
    # npm first prints `> package@1.0.0 task`, which is no command.
    lines = [line for _, line in sorted(found) if "@" not in line.partition(" ")[0]]
    return lines[-_MAX_ANNOUNCED:]


def is_silent(text: str) -> bool:
    """Nothing was printed, apart from a task runner's own remarks."""
    remarks = ("> ", "$ ", "npm warn", "npm notice", "Done in ")
    lines = filter(str.strip, text.split("\n"))
    return all(any(part.startswith(remarks) for part in unprefixed(line)) for line in lines)


def is_crowded_out(text: str) -> bool:
    """The end of an output that holds only the notices that a package manager prints last."""
    lines = text.strip().split("\n")
    return all(line.startswith("npm notice") for line in lines)


def hook_runs(text: str) -> Iterator[Run]:
    """A run for each hook whose name says what it checks."""
    verdicts = _VERDICTS + _LEFTHOOK_VERDICTS if "lefthook" in text else _VERDICTS
    for verdict, leads, outcome in verdicts:
        for summary in dict.fromkeys(line.strip() for _, line in lines_with(text, verdict)):
            if summary.startswith(verdict) if leads else summary.endswith(verdict):
                run = _hook_run(summary.replace(verdict, "").strip(". "), outcome)
                if run:
                    run.summary = summary
                    yield run


def _hook_run(name: str, outcome: Outcome) -> Run | None:
    parts = [word for word in name.lower().split() if word not in ("npm", "pnpm", "yarn", "run")]
    if not parts or "*" in name or "—" in name:  # lint-staged also lists its file patterns
        return None
    tool = next((word for word in (" ".join(parts[:2]), parts[0]) if word in BY_NAME), "")
    kind = tool_kind(tool) or tasks.kind_of_name(" ".join(parts[:2]))
    # A formatter's hook "fails" when it has fixed a file.
    formats = "format" in name.lower() or (tool and BY_NAME[tool].format_only)
    return Run(kind, tool, outcome) if kind and not formats else None
