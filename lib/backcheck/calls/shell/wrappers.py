"""Programs that only start another program."""

from __future__ import annotations

from backcheck.core.patterns import words

_CONTAINER = "-e -v -w -u -p --env --volume --workdir --user --name --network --platform --env-file"
_UV = "-p --python --with --extra --group --project --directory --package --from --env-file"

# Leading words -> (its options that take a value, operands of its own before the command).
WRAPPERS: dict[str, tuple[str, int]] = {
    **dict.fromkeys(
        ("time", "nohup", "exec", "stdbuf", "caffeinate", "xvfb-run", "cross-env", "rtk",
         "corepack", "rtk test", "rtk err", "rtk proxy",
         "bundle exec", "poetry run", "pipenv run", "pdm run", "hatch run", "rye run", "pixi run",
         "pipx run", "yarn dlx", "yarn exec", "pnpm dlx", "npm exec", "bun x", "coverage run",
         "nix develop", "devbox run", "asdf exec", "composer exec", "xcrun"),
        ("", 0),
    ),
    "env": ("-u -C", 0),
    "sudo": ("-u -g", 0),
    "nice": ("-n", 0),
    "xargs": ("-I -n -P -L -d", 0),
    "timeout": ("-s -k", 1),
    "gtimeout": ("-s -k", 1),
    "direnv exec": ("", 1),
    "npx": ("-p --package --prefix", 0),
    "bunx": ("-p --package", 0),
    "pnpm exec": ("", 0),
    "uvx": (_UV, 0),
    "uv run": (_UV, 0),
    "conda run": ("-n -p", 0),
    "mise exec": ("", 0),
    "mise x": ("", 0),
    "docker run": (_CONTAINER, 1),
    "docker exec": (_CONTAINER, 1),
    "podman run": (_CONTAINER, 1),
    "docker compose run": (_CONTAINER, 1),
    "docker compose exec": (_CONTAINER, 1),
    "docker-compose run": (_CONTAINER, 1),
    "docker-compose exec": (_CONTAINER, 1),
}  # fmt: skip
_FIRST_WORDS = frozenset(name.split()[0] for name in WRAPPERS)
_SHELLS = words("sh bash zsh dash pwsh powershell")
_MAX_WRAPPERS = 8


def program_name(word: str) -> str:
    name = word.replace("\\", "/").rpartition("/")[2]
    return name[:-4] if name.lower().endswith((".exe", ".cmd", ".bat")) else name


def unwrap(argv: list[str]) -> tuple[list[str], list[str]]:
    """The command that really runs, and the wrappers around it. `python -m` is one."""
    wrappers: list[str] = []
    while len(wrappers) < _MAX_WRAPPERS:
        argv = argv[next((i for i, w in enumerate(argv) if not _assigns(w)), len(argv)) :]
        name, start = _wrapper(argv) if argv else ("", 0)
        if not 0 < start < len(argv):
            break
        wrappers.append(name)
        argv = argv[start:]
    return argv, wrappers


def inner_script(program: str, argv: list[str], stdin: str) -> str:
    """The script that a shell is given to run, if it is on the line."""
    if program not in _SHELLS:
        return ""
    for index, word in enumerate(argv[1:-1], 1):
        if word in ("-c", "-lc", "-ec", "-euc", "-Command"):
            return argv[index + 1]
    return stdin if len(argv) == 1 else ""


def _assigns(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.isidentifier()


def _wrapper(argv: list[str]) -> tuple[str, int]:
    """A leading wrapper's name, and where the command inside it starts."""
    program = program_name(argv[0])
    if (program.startswith("python") or program == "py") and "-m" in argv[1:4]:
        return "python -m", argv.index("-m") + 1
    if program not in _FIRST_WORDS:
        return "", 0
    if argv[1:2] == ["compose"] or program == "docker-compose":
        first = 1 if program == "docker-compose" else 2
        end = _skip_options(argv, first, ["-f", "-p", "--profile", "--env-file"])
        if end > first:  # compose's own options come before its subcommand
            name, start = _wrapper(argv[:first] + argv[end:])
            return name, start and start + end - first
    for length in (3, 2, 1):
        name = " ".join([program, *argv[1:length]])
        if name in WRAPPERS:
            valued, own = WRAPPERS[name]
            if name.startswith("mise") and "--" in argv:
                return name, argv.index("--") + 1
            start = _skip_options(argv, length, valued.split()) + own
            return name, start + (argv[start : start + 1] == ["--"])
    return "", 0


def _skip_options(argv: list[str], index: int, valued: list[str]) -> int:
    while index < len(argv) and argv[index].startswith("-"):
        index += 2 if argv[index] in valued else 1
    return index
