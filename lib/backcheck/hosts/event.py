"""One hook event, whichever agent sent it."""

from __future__ import annotations

from backcheck.core.enums import Moment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.core.model import Call


class Event:
    def __init__(self, moment: Moment, name: str) -> None:
        self.moment = moment
        self.name = name  # the host's own, which some replies must repeat
        self.session = self.project = ""
        self.transcript = ""  # of the agent that the event is about
        self.parent_transcript = ""  # of the session, where that agent is a subagent
        self.text = ""  # the last reply or the prompt, where the host sends it
        self.calls: list[Call] = []
        self.after_calls = False  # they have ended, rather than being about to run
        self.in_subagent = False
        self.is_retry = False  # this turn has been sent back already
        self.planning = False  # the agent may only plan, and change nothing
        self.from_human = True  # of a prompt
        self.interactive = False  # a person sees every reply, and not only the last
