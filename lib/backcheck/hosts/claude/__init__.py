"""Claude Code. Here are the words and places that both its payloads and its transcripts use."""

import os

from backcheck.core.enums import Moment

# The host submits these as prompts too, and no field says that no human typed them.
NOTICE_TAGS = ("<task-notification", "<teammate-message", "<ci-monitor-event")
REJECTED = "<tool_use_error>"  # starts the result of a call that was turned down unrun

MOMENTS = {
    "Stop": Moment.STOP,
    "SubagentStop": Moment.STOP,
    "UserPromptSubmit": Moment.PROMPT,
    "PreToolUse": Moment.CALL,
    "PostToolBatch": Moment.CALL,
}


def subagents_folder(transcript: str) -> str:
    """Subagents of any depth share one folder, named after the session's transcript."""
    if is_subagent_transcript(transcript):
        return os.path.dirname(transcript)
    return os.path.join(os.path.splitext(transcript)[0], "subagents")


def subagent_transcript(transcript: str, agent: str) -> str:
    return os.path.join(subagents_folder(transcript), f"agent-{os.path.basename(agent)}.jsonl")


def is_subagent_transcript(transcript: str) -> bool:
    return os.path.basename(os.path.dirname(transcript)) == "subagents"
