"""The `apply_patch` format, in which GPT models edit files."""

from __future__ import annotations

from backcheck.core import paths
from backcheck.core.enums import Purpose
from backcheck.core.model import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.core.model import Replacement

BEGIN = "*** Begin Patch"


def make_call(patch: str, call_id: str, cwd: str) -> Call:
    call = Call(Purpose.EDIT, "Edit", call_id)
    patch = patch.partition(BEGIN)[2].replace("\r\n", "\n").partition("\n*** End Patch")[0]
    call.cwd, path = cwd, ""
    for section in patch.split("\n*** ")[1:]:
        heading, _, body = section.partition("\n")
        verb, _, name = heading.partition(": ")
        if verb == "Move to":
            call.deletes.append(path)
            call.edits.pop(path, None)
        path = paths.join(cwd, name.strip()) if name else path
        if verb == "Delete File":
            call.deletes.append(path)
        elif verb == "Add File":
            call.edits[path] = [(None, "".join(f"{line[1:]}\n" for line in body.split("\n")))]
        elif path:
            call.edits.setdefault(path, []).extend(_hunks(body))
    call.deletes = [path for path in call.deletes if path and path not in call.edits]
    call.path = next(iter([*call.edits, *call.deletes]), "")
    call.fingerprint = tuple(
        item  # as if an edit tool had been asked for each
        for path in [*call.edits, *call.deletes]
        for old, new in call.edits.get(path) or [("", "")]
        for item in sorted({"file_path": path, **_asked(old, new)}.items())
    )
    return call


def _asked(old: str | None, new: str) -> dict[str, str]:
    return {"content": new} if old is None else {"old_string": old, "new_string": new}


def _hunks(body: str) -> list[Replacement]:
    """Each as the lines before and after, with their context."""
    hunks = (hunk.split("\n")[1:] for hunk in f"@@\n{body}".split("\n@@"))
    return [(_side(lines, "+"), _side(lines, "-")) for lines in hunks if any(lines)]


def _side(lines: list[str], other: str) -> str:
    return "\n".join(line[1:] for line in lines if not line.startswith((other, "\\")))
