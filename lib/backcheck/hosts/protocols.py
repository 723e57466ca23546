"""What an agent's package provides: one module for each protocol. Imported for typing only."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Protocol

from backcheck.core.enums import Moment
from backcheck.core.model import History, Step
from backcheck.hosts.event import Event
from backcheck.hosts.session import Session
from backcheck.policy import Verdict

if TYPE_CHECKING:
    from backcheck.hosts.fields import Json


class Live(Protocol):
    """`hosts/NAME/live.py`: what the hooks need."""

    def event(self, raw: bytes, moment: Moment) -> Event | None:
        """None unless it is an event of this moment that we serve."""

    def history(self, event: Event, on_gap: Callable[[str], None] | None = None) -> History:
        """The agent's steps, as far as they are on disk now."""

    def parent(self, event: Event) -> History | None:
        """The session's own steps, if the event is about a subagent."""

    def reply(self, event: Event, verdict: Verdict) -> str:
        """What to print."""


class Replay(Protocol):
    """Each step, oldest first, with the history before it."""

    subagent: bool

    def __iter__(self) -> Iterator[tuple[Step, History]]: ...


class Archive(Protocol):
    """`hosts/NAME/archive.py`: what `audit`, `stats` and `receipt` need."""

    KEPT: str  # matches the paths of the transcripts in the default folders

    def default_folders(self) -> list[str]: ...

    def recognises(self, row: Json) -> bool:
        """Could only this agent have written this row?"""

    def session(self, path: str) -> Session | None:
        """The session that a transcript is part of. None if it holds no conversation."""

    def subagent_transcripts(self, path: str) -> list[str]:
        """The files and folders that hold the work of a session's subagents."""

    def replay(self, path: str) -> Replay: ...

    def read(self, path: str) -> History:
        """The history at the end of a transcript."""
