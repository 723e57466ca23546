"""Asks git, such that it runs none of a repository's programs, takes no lock and writes nothing."""

from __future__ import annotations

import os
import time

from backcheck.core import paths
from backcheck.store import files

_GUARDS = (
    "core.fsmonitor=",
    "safe.bareRepository=explicit",  # a clone may hold one, with settings of its own
    "core.trustctime=true",
    "core.checkStat=default",
    "core.preloadIndex=false",  # threads save no time on a warm cache
    "core.untrackedCache=false",
    "log.showSignature=false",
)
_KEPT_VARIABLES = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_EXEC_PATH")
_SETTINGS = r"^(filter\..*|remote\..*\.(url|fetch)|extensions\.objectformat|core\.autocrlf)$"


class NoGitError(OSError):
    """git is missing, or will not read this repository."""


class TooSlowError(OSError):
    """The time for looking is up."""


class Git:
    """One work tree's git. Past `deadline`, by `time.monotonic`, every question raises."""

    def __init__(self, root: str, deadline: float) -> None:
        self.root, self.deadline = root, deadline
        self.folder = f"{root}/.git"  # this work tree's own: it holds the index and HEAD
        if not os.path.isdir(self.folder):
            named = os.fsdecode(files.read_whole(self.folder, 4096)).removeprefix("gitdir:")
            self.folder = paths.join(root, named.strip())
        self._options = [part for guard in _GUARDS for part in ("-c", guard)]
        self.settings = settings_in(
            self.ask("config", "-z", "--get-regexp", _SETTINGS, may_fail=True)
        )
        # A filter is a program, which git would run to compare a file. Only its name turns it off.
        for name in {
            key.rpartition(".")[0] for key, _ in self.settings if key.startswith("filter.")
        }:
            if "=" in name:
                raise NoGitError("a filter cannot be turned off")
            for setting in ("clean=", "process=", "required=false"):
                self._options += ("-c", f"{name}.{setting}")

    def ask(self, *words: str, may_fail: bool = False) -> bytes:
        place = ("-C", self.root, f"--work-tree={self.root}")
        argv = [_program(), "--no-optional-locks", "--no-pager", *place, *self._options, *words]
        status, output = _run(argv, self.seconds_left())
        if status and not may_fail:
            raise NoGitError(f"git {words[0]} failed")
        return b"" if status else output

    def ask_number(self, *words: str) -> int:
        try:
            return int(self.ask(*words))
        except ValueError:
            raise NoGitError(f"git {words[0]} gave no number") from None

    def seconds_left(self) -> float:
        left = self.deadline - time.monotonic()
        if left <= 0:
            raise TooSlowError
        return left


def settings_in(output: bytes) -> list[tuple[str, str]]:
    """Each key and value that `git config -z` printed."""
    pairs = (entry.partition("\n") for entry in names_in(output))
    return [(key, value) for key, _, value in pairs]


def names_in(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def _program() -> str:
    """By absolute entries of PATH only, as any other could lead into the repository."""
    name = "git.exe" if os.name == "nt" else "git"
    for folder in filter(os.path.isabs, os.get_exec_path()):
        if os.access(program := os.path.join(folder, name), os.X_OK):
            return program
    raise NoGitError("git is not on PATH")


def _run(argv: list[str], seconds: float) -> tuple[int, bytes]:
    """`subprocess` would take longer to load than git takes to run."""
    environment = {k: v for k, v in os.environ.items() if k[:4] != "GIT_" or k in _KEPT_VARIABLES}
    environment.update(GIT_ALLOW_PROTOCOL="", GIT_NO_LAZY_FETCH="1", LC_ALL="C")
    if not hasattr(os, "posix_spawn"):
        return _run_portably(argv, seconds, environment)
    from select import select

    end, (reading, writing), blocks = time.monotonic() + seconds, os.pipe(), list[bytes]()
    actions: list[tuple[object, ...]] = [(os.POSIX_SPAWN_DUP2, writing, 1)]
    actions += [(os.POSIX_SPAWN_OPEN, number, os.devnull, os.O_RDWR, 0) for number in (0, 2)]
    with open(reading, "rb", buffering=0) as pipe:
        try:
            child = os.posix_spawn(argv[0], argv, environment, file_actions=actions)
        finally:
            os.close(writing)
        while select([pipe], [], [], max(0, end - time.monotonic()))[0]:
            if not (block := pipe.read(1 << 16)):
                return os.waitpid(child, 0)[1], b"".join(blocks)
            blocks.append(block)
    os.kill(child, 9)
    os.waitpid(child, 0)
    raise TooSlowError


def _run_portably(
    argv: list[str], seconds: float, environment: dict[str, str]
) -> tuple[int, bytes]:
    import subprocess

    try:
        done = subprocess.run(
            argv, input=b"", capture_output=True, timeout=seconds, env=environment, check=False
        )
    except subprocess.TimeoutExpired:
        raise TooSlowError from None
    return done.returncode, done.stdout
