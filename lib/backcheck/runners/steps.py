"""What task runners and git hooks say about the steps that they run."""

from __future__ import annotations

from backcheck.runners import tasks
from backcheck.runners.output import lines_with, readings
from backcheck.runners.run import FAILED, PASSED, Run
from backcheck.runners.table import BY_NAME, tool_kind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_TASK_FAILURES = (
    "ELIFECYCLE", "ERROR task failed", "make: *** [", "npm error Lifecycle script", "error: script ",
    "error Command failed with exit code", "error: Recipe ", "ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL",
    "task: Failed to run task", "run failed: command",
)  # fmt: skip
_MISUSE = (
    "command not found", ": not found", "is not recognized as", "No module named", "Failed to spawn",
    "Missing script", "Script not found", "ERR_PNPM_NO_", '" not found', "No rule to make target",
    "no task", "does not contain recipe", "No projects matched", "could not determine executable",
    "Could not read package.json", "could not find `Cargo.toml`", "go.mod file not found",
    "does not contain main module", "cannot find main module", "matched no packages", "no Go files",
    "directory not found", "o such file or directory", "no matches found", "No files matching",
    "can't read file", "Cannot read file", "does not exist.", "error TS5", "error TS6053",
    "unrecognized arguments", "unexpected argument", "nknown option", "nknown flag", "nvalid option",
    "flag provided but not defined", "no such command", "Usage: ", "usage: ", "ermission denied",
    "Cannot connect to the Docker", "EnvironmentLocationNotFound", "is not running", "not trusted",
    "couldn't find an eslint.config", "MSB1003", "MSB1009", "ERROR: not found:",
    "parallel golangci-lint is running", "can't load config",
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
    found: list[str] = []
    for gate in ("> ", "$ "):
        for _, line in lines_with(text, gate):
            found += [reading[2:] for reading in readings(line) if reading.startswith(gate)]
            if len(found) >= _MAX_ANNOUNCED:
                break
    return [line for line in found if "@" not in line.partition(" ")[0]]


def is_silent(text: str) -> bool:
    """Nothing was printed, apart from a task runner's own remarks."""
    remarks = ("> ", "$ ", "npm warn", "npm notice", "Done in ")
    lines = filter(str.strip, text.split("\n"))
    return all(any(part.startswith(remarks) for part in readings(line)) for line in lines)


def hook_runs(text: str) -> Iterator[Run]:
    """A run for each hook whose name says what it checks."""
    verdicts = _VERDICTS + _LEFTHOOK_VERDICTS if "lefthook" in text else _VERDICTS
    for verdict, leads, outcome in verdicts:
        for _, line in lines_with(text, verdict):
            summary = line.strip()
            if summary.startswith(verdict) if leads else summary.endswith(verdict):
                run = _hook_run(summary.replace(verdict, "").strip(". "), outcome)
                if run:
                    run.summary = summary
                    yield run


def _hook_run(name: str, outcome: str) -> Run | None:
    parts = [word for word in name.lower().split() if word not in ("npm", "pnpm", "yarn", "run")]
    if not parts or "*" in name or "—" in name:  # lint-staged also lists its file patterns
        return None
    tool = next((word for word in (" ".join(parts[:2]), parts[0]) if word in BY_NAME), "")
    kind = tool_kind(tool) or tasks.kind_of_name(" ".join(parts[:2]))
    if not kind:
        return None
    run = Run(kind, tool, outcome)
    run.format_only = tasks.checks_format(name) or "format" in name
    run.format_only = run.format_only or (bool(tool) and BY_NAME[tool].format_only)
    # A formatter's hook "fails" when it has fixed a file.
    return None if run.format_only else run
