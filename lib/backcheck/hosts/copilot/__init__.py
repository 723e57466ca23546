"""GitHub's Copilot CLI."""

import os


def sessions_folder() -> str:
    home = os.environ.get("COPILOT_HOME") or os.path.join("~", ".copilot")
    return os.path.join(os.path.expanduser(home), "session-state")
