"""Where Claude Code keeps its subagents' transcripts."""

from __future__ import annotations

import os


def subagent_transcript(transcript: str, agent: str) -> str:
    """Subagents of any depth share one folder, named after the session's transcript."""
    folder = os.path.dirname(transcript)
    if not is_subagent_transcript(transcript):
        folder = os.path.join(os.path.splitext(transcript)[0], "subagents")
    return os.path.join(folder, f"agent-{os.path.basename(agent)}.jsonl")


def is_subagent_transcript(transcript: str) -> bool:
    return os.path.basename(os.path.dirname(transcript)) == "subagents"
