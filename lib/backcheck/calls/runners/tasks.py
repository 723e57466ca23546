"""Task runners (`make test`, `npm run lint`), of which only the task's name is known."""

from __future__ import annotations

from backcheck.calls.runners.run import BUILD, LINT, TESTS, TYPES
from backcheck.core.patterns import words

# A program -> the subcommands that introduce a task. With "", a task may also follow directly.
RUNNERS = {
    "npm": ("run", "run-script"),
    "deno": ("task",),
    "composer": ("", "run", "run-script"),
    **dict.fromkeys(
        words("pnpm yarn bun mise turbo nx lerna moon rake poe invoke mage make gmake just task"),
        ("", "run", "run-many"),
    ),
    **dict.fromkeys(("tox", "nox"), ("", "run")),
}
SCOPES = words("--filter -F -w --workspace workspace --scope -C --dir --cwd --prefix --directory")
_VALUED = words("-f --file --justfile -j --concurrency")
# The runner's own subcommands, which start no task.
_BUILT_IN = words(
    "install i add remove rm update up upgrade outdated audit why list ls info view init create "
    "link publish pack config store dedupe prune trust use tasks which env pm version clean"
)
_KIND_WORDS = {
    TESTS: "test tests t spec specs e2e unit unittest integration coverage cov pytest jest vitest",
    LINT: "lint linter linting eslint ruff clippy vet flake8 pylint rubocop shellcheck biome "
    "markdownlint golangci",
    TYPES: "typecheck typechecks typing types type tsc mypy pyright",
    BUILD: "build compile",
}
_KIND_OF_WORD = {word: kind for kind, names in _KIND_WORDS.items() for word in names.split()}
_FORMAT_WORDS = words("format fmt prettier black formatting")
# `test-db-up` and `generate:types` check nothing.
_CHORE_WORDS = words(
    "up down setup teardown install clean watch seed report open start stop serve dev gen generate "
    "deps env reset migrate list prepare"
)
_SEPARATORS = str.maketrans(":-_./#()", " " * 8)


def name_words(name: str) -> list[str]:
    return name.lower().translate(_SEPARATORS).split()


def checks_format(name: str) -> bool:
    parts = name_words(name)
    return "check" in parts and not _FORMAT_WORDS.isdisjoint(parts)


def kind_of_name(name: str) -> str:
    """What a task, script or hook of this name checks; empty if the name does not say."""
    parts = name_words(name)
    if not _CHORE_WORDS.isdisjoint(parts):
        return ""
    if checks_format(name):
        return LINT
    return next((_KIND_OF_WORD[part] for part in parts if part in _KIND_OF_WORD), "")


def is_chore(name: str) -> bool:
    """`fmt` and `db:seed` check nothing, while `test:watch` and `install` might."""
    parts = set(name_words(name))
    idle = parts & (_FORMAT_WORDS | _CHORE_WORDS - {"install"})
    return bool(idle) and parts.isdisjoint(_KIND_OF_WORD) and "check" not in parts


def split_task(program: str, arguments: list[str]) -> tuple[list[str], list[str]] | None:
    """The task with its arguments, and the packages that it is limited to.

    None if the runner was asked for something other than a task, such as `npm install`.
    """
    scopes: list[str] = []
    introduced = False
    rest = iter(arguments)
    for word in rest:
        option, equals, value = word.partition("=")
        if option in SCOPES and (program, option) != ("pnpm", "-w"):
            scopes.append(value if equals else next(rest, ""))
        elif word in _VALUED:
            next(rest, "")
        elif word in RUNNERS[program] and not introduced:
            introduced = True
        elif not (word.startswith("-") or equals):
            direct = "" in RUNNERS[program] and word not in _BUILT_IN
            is_task = introduced or direct or (program == "npm" and word in ("test", "t"))
            return ([word, *rest], scopes) if is_task else None
    return [], scopes
