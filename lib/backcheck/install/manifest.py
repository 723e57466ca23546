"""install.json: what installing added, so that any later release can take it away again."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from backcheck.hosts.claude.scopes import SCOPES, Place
from backcheck.install import InstallError, own, shown
from backcheck.store import files

FORMAT = 1
NAME = "install.json"


@dataclass
class Record:
    """Saved before each change that it describes, so a kill leaves nothing unaccounted for."""

    version: str = ""
    python: str = ""
    release: str = ""  # its folder under releases/
    places: list[Place] = field(default_factory=list)
    # For each file that we added to, its backup's name; None if we created the file.
    originals: dict[str, str | None] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)  # the ones that we created

    def save(self) -> None:
        self.make_folder(own())
        content = json.dumps({"format": FORMAT, **asdict(self)}, indent=2) + "\n"
        files.write_atomic(str(own(NAME)), content.encode(), durable=True)

    def make_folder(self, folder: Path) -> None:
        missing = [str(path) for path in (folder, *folder.parents) if not path.exists()]
        self.folders += [path for path in missing if path not in self.folders]
        if folder == own():
            files.private_folder(str(folder))
        elif missing:
            self.save()
            folder.mkdir(parents=True, exist_ok=True)


def load() -> Record:
    """A lost or damaged record reads as empty: our entries can be told by their commands."""
    try:
        fields = json.loads(own(NAME).read_bytes())
        if fields["format"] > FORMAT:
            raise InstallError(
                f"{shown(own(NAME))} was written by a newer backcheck; upgrade this one."
            )
        return _record(fields)
    except (FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
        return Record()


def _record(fields: dict[str, Any]) -> Record:
    return Record(
        str(fields["version"]),
        str(fields["python"]),
        str(fields["release"]),
        [Place(scope, str(project)) for scope, project in fields["places"] if scope in SCOPES],
        {path: name and str(name) for path, name in dict(fields["originals"]).items()},
        [str(folder) for folder in fields["folders"]],
    )
