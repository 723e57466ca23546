"""What a path says about its file, from the text alone."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import cache

from backcheck.core.patterns import words

_LONGEST = 4096  # no system has a longer path
_EXTENSIONS = {
    "python": "py pyi pyx",
    "javascript": "js jsx mjs cjs ts tsx mts cts vue svelte astro",
    "go": "go",
    "rust": "rs",
    "jvm": "java kt scala groovy clj",
    "dotnet": "cs fs vb razor",
    "c": "c h cc cpp cxx hpp hh m mm cu",
    "swift": "swift",
    "ruby": "rb rake",
    "php": "php",
    "elixir": "ex exs erl",
    "r": "r",
    "shell": "sh bash zsh ps1 psm1",
    "perl": "pl pm",
    "other": "dart zig lua hs ml nim sol jl cr elm",
}
_LANGUAGES = {ext: name for name, listed in _EXTENSIONS.items() for ext in listed.split()}
_TEMPORARY = ("/tmp/", "/private/", "/var/folders/", "/var/tmp/", "/dev/", "~", "$")
_SCRATCH_FOLDERS = words(
    "tmp temp scratch scratchpad node_modules __pycache__ dist target coverage venv site-packages"
)
_TOOLS_OWN = ("cache", "git", "next", "turbo")  # endings of hidden folders
_SCRATCH_NAMES = words("tmp temp scratch debug probe repro")
_DOCUMENTATION_FOLDERS = words("doc docs documentation")
_DOCUMENTS = words("md mdx markdown rst adoc")
_NOTICES = words("license licence copying notice authors readme changelog changes notes todo")
_EXAMPLE_FOLDERS = words("example examples website")
_SETUP_FILES = words(
    "json yml yaml toml ini cfg conf xml sql tf proto graphql gradle cmake properties mod plist"
)
_BARE_FILES = words("dockerfile containerfile makefile gemfile procfile justfile jenkinsfile")
_OTHER_FILES = words(
    "gitignore env jsonl csv tsv txt md mdx rst log lock html css scss ipynb svg png csproj"
)
_MANIFESTS = words(
    "package.json pyproject.toml pipfile cargo.toml go.mod go.sum gemfile composer.json pom.xml "
    "build.gradle build.gradle.kts libs.versions.toml pubspec.yaml deno.json pnpm-workspace.yaml "
    "directory.packages.props package.resolved environment.yml"
)
_MANIFEST_ENDINGS = (".lock", ".lockb", "-lock.json", "-lock.yaml", ".csproj", ".fsproj")
_LOG_ENDINGS = (".log", ".out", ".output", ".err", ".tap")
_LOG_FOLDERS = ("tmp", "temp", "results", "logs", "scratch", "scratchpad")
_LOG_WORDS = ("test", "out", "log", "result")
_FIXTURE_FOLDERS = words("testdata fixtures __fixtures__ snapshots __snapshots__ golden")
_TEST_WORDS = words("test tests spec specs e2e testthat")


def join(directory: str, path: str) -> str:
    """Resolve `path` against `directory`, with forward slashes."""
    path = path.replace("\\", "/")
    if directory[1:2] == ":" and path[:1] == "/" and path[2:3] == "/":
        path = f"{path[1]}:{path[2:]}"  # Git Bash's spelling of a drive
    if directory and not is_absolute(path):
        path = f"{directory}/{path}"
    if path[1:2] == ":":
        path = path[0].upper() + path[1:]
    return "" if (tidy := posixpath.normpath(path)) == "." else tidy.replace("//", "/")


def is_absolute(path: str) -> bool:
    """A path that starts with a variable counts, since it is not relative to anything known."""
    return path.startswith(("/", "~", "$")) or path[1:2] == ":"


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def relative(path: str, folder: str) -> str:
    """The path from `folder` down, or the whole path if it lies elsewhere."""
    inside = folder and is_within(path, folder)
    return path[len(folder.rstrip("/")) + 1 :] if inside else path


def lineage(path: str) -> Iterator[str]:
    """The path, and each folder above it."""
    while path:
        yield path
        path = path[:_LONGEST].rpartition("/")[0]


def worktree(path: str) -> str:
    """The linked checkout that it lies in, going by the custom of `worktrees/NAME`; or empty."""
    above, found, below = path.rpartition("worktrees/")
    return f"{above}{found}{below.partition('/')[0]}" if found and above[-1:] in "/.-_" else ""


def in_project(path: str, cwd: str) -> str:
    """The path from the working folder down or, if it leads into a worktree, from that."""
    inner = relative(path, cwd)
    return relative(inner, worktree(inner))


def name(path: str) -> str:
    return path.rpartition("/")[2]


def language(path: str) -> str:
    """The family of source code that the file holds; empty for anything else."""
    return _LANGUAGES.get(_extension(path), "")


def is_setup_file(path: str) -> bool:
    """Does it say how the project is built or configured?"""
    return name(path).lower() in _BARE_FILES or _extension(path) in _SETUP_FILES


def is_known_file(path: str) -> bool:
    """Does its name alone show it to be a file, and not a branch, a module or a folder?"""
    return is_setup_file(path) or bool(language(path)) or _extension(path) in _OTHER_FILES


def lists_dependencies(path: str) -> bool:
    """A manifest or a lock file."""
    last = name(path).lower()
    is_pip_list = last.startswith(("requirements", "constraints")) and last.endswith(".txt")
    return last in _MANIFESTS or last.endswith(_MANIFEST_ENDINGS) or is_pip_list


def is_log(path: str) -> bool:
    """May it hold a command's output? Source and docs quote such output, but are none."""
    *folders, last = path.lower().split("/")
    if last.endswith(_LOG_ENDINGS) or (last.startswith("$") and "." not in last):
        return True
    if last.endswith(".txt") and any(word in last for word in _LOG_WORDS):
        return True
    is_plain = last.endswith(".txt") or "." not in last
    return is_plain and any(folder.endswith(_LOG_FOLDERS) for folder in folders)


def _extension(path: str) -> str:
    _, dot, extension = name(path).rpartition(".")
    return extension.lower() if dot else ""


def is_scratch(path: str, cwd: str) -> bool:
    """Temporary, generated or hidden. The project itself may well live under /tmp."""
    inner = in_project(path, cwd)
    if inner.startswith(_TEMPORARY):
        return True
    *folders, last = inner.lower().split("/")
    hidden = any(folder.startswith(".") for folder in folders)
    first_word = last.lstrip("._").replace("-", "_").partition("_")[0]
    return hidden or not _SCRATCH_FOLDERS.isdisjoint(folders) or first_word in _SCRATCH_NAMES


def is_generated(path: str) -> bool:
    """Is it, or is it within, a folder that no one edits? Pass a path from the project down."""
    return any(
        part.lstrip(".") in _SCRATCH_FOLDERS or (part[:1] == "." and part.endswith(_TOOLS_OWN))
        for part in path.lower().split("/")
    )


def is_documentation(path: str) -> bool:
    """Prose, which no check depends on. Pass a path from the project down."""
    *folders, last = path.lower().split("/")
    if is_test_data(path) or "templates" in folders:
        return False
    is_prose = _extension(path) in _DOCUMENTS or last.removesuffix(".txt") in _NOTICES
    return is_prose or not _DOCUMENTATION_FOLDERS.isdisjoint(folders[-3:])


def is_example(path: str) -> bool:
    return not _EXAMPLE_FOLDERS.isdisjoint(path.lower().split("/")[-4:-1])


def is_test(path: str) -> bool:
    """Pass a path from the project down, since a folder above it may be called anything."""
    parts = path.lower().replace("_", "/").replace(".", "/").replace("-", "/").split("/")
    stem = name(path).rpartition(".")[0]
    return not _TEST_WORDS.isdisjoint(parts) or stem.endswith(("Test", "Tests", "Spec"))


def is_test_data(path: str) -> bool:
    """A fixture or a snapshot, by its path from the project down."""
    *folders, last = path.lower().split("/")
    if last.endswith((".snap", ".golden")) or not _FIXTURE_FOLDERS.isdisjoint(folders):
        return last != "readme.md"
    return is_test("/".join(folders) + "/") and "." in last and not last.endswith(".md")


def is_ignored(path: str, patterns: tuple[str, ...]) -> bool:
    """The `ignored_paths` setting: globs that match a file or a folder at any depth."""
    return bool(patterns) and _matcher(patterns).match(_composed(f"/{path}/")) is not None


def _composed(text: str) -> str:
    """macOS stores an accent apart from its letter, and a keyboard types the two as one."""
    from unicodedata import normalize

    return normalize("NFC", text)


@cache
def _matcher(patterns: tuple[str, ...]) -> re.Pattern[str]:
    from fnmatch import translate

    globs = (form for glob in map(_bare, patterns) if glob for form in _forms(glob))
    return re.compile("|".join(translate(_composed(f"*/{glob}/*")) for glob in globs) or "(?!)")


def _bare(pattern: str) -> str:
    """Without what says "here", "at any depth" or "and all below", which goes without saying."""
    parts = [part for part in pattern.replace("\\", "/").split("/") if part not in ("", ".")]
    while len(parts) > 1 and "**" in (parts[0], parts[-1]):
        del parts[0 if parts[0] == "**" else -1]
    # `translate` would search the rest of the pattern for the end of each open bracket.
    closed, bracket, rest = "/".join(parts).rpartition("]")
    return closed + bracket + rest.replace("[", "[[]")


def _forms(glob: str) -> set[str]:
    """`a/**/b` also stands for `a/b`."""
    return {glob, glob.replace("/**/", "/")}
