"""Scripts given on a command line, as agents use to edit files. They are read, never run."""

from __future__ import annotations

from backcheck.core.patterns import lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.calls.shell import Command

_INTERPRETERS = ("python", "node", "ruby", "deno", "bun", "php")
_WRITE_CALLS = ("write_text(", "write_bytes(", ".write(", "writeFile", "writelines(")
_PATH = lazy(r"""['"]([\w./~:\\-]{1,300}\.[A-Za-z]{1,6})['"]""")
_LONG_QUOTES = ('"""', "'''")
_MOST_CHARS = 20_000


def inline(command: Command) -> str:
    if not command.program.startswith(_INTERPRETERS):
        return ""
    return command.stdin or next((word for word in command.argv[2:] if "(" in word), "")


def written_by(script: str) -> list[str]:
    """If a script writes, the files that it names; one empty path if it names none."""
    if not any(call in script.replace("stdout.write(", "") for call in _WRITE_CALLS):
        return []
    # Longer strings are the text being edited, and the paths inside them are not targets.
    outside = script
    for mark in sorted(_LONG_QUOTES, key=script.find):
        outside = "".join(outside.split(mark)[::2])
    return list(dict.fromkeys(_PATH().findall(outside))) or [""]


def replacements(script: str) -> list[tuple[str | None, str]]:
    """The (old, new) of a Python script's `replace` calls; none unless all are plain text."""
    import ast
    import warnings

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about the script's own escapes
            tree = ast.parse(script[:_MOST_CHARS])
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    known: dict[str, str] = {}
    pairs: list[tuple[str | None, str]] = []

    def text(node: ast.expr) -> str | None:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return node.value
        return known.get(node.id) if isinstance(node, ast.Name) else None

    for node in (node for statement in tree.body for node in ast.walk(statement)):
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            if (value := text(node.value)) is not None:
                known[node.targets[0].id] = value
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "replace":
            old, new, *_ = [*map(text, node.args), None, None]
            if old is None or new is None:
                return []
            pairs.append((old, new))
    return pairs
