"""Claude Code's own words, which both its payloads and its transcripts use."""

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
