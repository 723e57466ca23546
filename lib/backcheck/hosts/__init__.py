"""The table of agents. Nothing else imports an agent's package."""

from __future__ import annotations

from backcheck.core import load
from backcheck.hosts.fields import parse_row, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.hosts.protocols import Archive, Live
    from backcheck.hosts.setups.protocol import Setup

DEFAULT, ALL = "claude", "all"
TITLES = {
    "claude": "Claude Code",
    "codex": "Codex",
    "copilot": "Copilot",
    "gemini": "Gemini",
    "cortex": "Cortex Code",
}
HOOKED = ("claude", "codex", "copilot", "gemini")  # the rest are only read afterwards


def live(name: str) -> Live:
    module: Live = load(f"backcheck.hosts.{name}.live")
    return module


def archive(name: str) -> Archive:
    module: Archive = load(f"backcheck.hosts.{name}.archive")
    return module


def setup(name: str) -> Setup:
    found: Setup = load(f"backcheck.hosts.{name}.setup").SETUP
    return found


def serving(flag: str | None, raw: bytes) -> Live | None:
    """The agent that `--host` names, or else the one that sent this payload, if we serve it."""
    if flag and flag not in HOOKED:
        raise ValueError(f"--host must be one of {', '.join(HOOKED)}")
    name = flag if flag and flag != DEFAULT else _sender(raw)
    return live(name) if name in HOOKED else None


def _sender(raw: bytes) -> str:
    """Every other agent can load hooks that were registered for Claude Code.

    The environment cannot tell them apart, as an agent that another one starts inherits it.
    """
    fields = parse_row(raw) or {}
    transcript = text_at(fields, "transcript_path").replace("\\", "/").rpartition("/")[2]
    if text_at(fields, "hook_event_name").startswith(("Before", "After")):
        return "gemini"
    if "turn_id" in fields and (not transcript or transcript.startswith("rollout-")):
        return "codex"
    if "timestamp" in fields and transcript in ("", "events.jsonl"):
        return "copilot"
    return "cortex" if transcript.endswith(".json") else DEFAULT
