"""All that knows Claude Code: its payloads, transcripts, replies and folders."""
