"""The settings in force, and their defaults."""

from __future__ import annotations

FACT_GATE, HEDGE, COUNT_DRIFT, STUCK = CHECKS = ("fact-gate", "hedge", "count-drift", "stuck")
BLOCK, REMIND, NUDGE, NOTE, OFF = "block", "remind", "nudge", "note", "off"

# What each check can be set to do; the first is its default.
ACTIONS = {
    FACT_GATE: (BLOCK, NOTE, OFF),
    HEDGE: (REMIND, BLOCK, NOTE, OFF),
    COUNT_DRIFT: (BLOCK, NOTE, OFF),
    STUCK: (NUDGE, NOTE, OFF),
}


class Settings:
    """Each attribute is a key of config.json."""

    __slots__ = (
        "checks",
        "hedge_phrases",
        "hedge_strict",
        "ignored_paths",
        "rules_off",
        "signal_lifetime_seconds",
        "stuck_threshold",
        "test_commands",
        "veto",
        "veto_program",
    )

    def __init__(self) -> None:
        self.checks = {check: actions[0] for check, actions in ACTIONS.items()}
        self.rules_off: tuple[str, ...] = ()  # as "check/rule"
        self.test_commands: tuple[str, ...] = ()
        self.ignored_paths: tuple[str, ...] = ()
        self.hedge_phrases: tuple[str, ...] = ()
        self.hedge_strict = False
        self.signal_lifetime_seconds = 300
        self.stuck_threshold = 3
        self.veto = False
        self.veto_program = "claude"
