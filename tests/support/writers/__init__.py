"""The steps of `sessions`, written as each other agent writes them, with its hooks' payloads.

writer = FORMATS["gemini"](home).play(prompt("Fix it."), edit("a.py"), say("Done."))
payload = writer.stop("Done.")
"""

from tests.support.writers.codex import CodeMode, Codex, OlderCodeMode, OlderCodex
from tests.support.writers.copilot import Copilot
from tests.support.writers.cortex import Cortex
from tests.support.writers.gemini import Gemini

HOOKED = {"codex": Codex, "codex-code-mode": CodeMode, "copilot": Copilot, "gemini": Gemini}
FORMATS = {
    **HOOKED,
    "older-codex": OlderCodex,
    "older-codex-code-mode": OlderCodeMode,
    "cortex": Cortex,
}
