"""The settings in force, and their defaults."""

from __future__ import annotations

from backcheck.core.enums import RUN_KINDS, Action, Check, Kind, Name

# What each check can be set to do; the first is its default.
ACTIONS = {
    Check.FACT_GATE: (Action.BLOCK, Action.NOTE, Action.OFF),
    Check.HEDGE: (Action.REMIND, Action.BLOCK, Action.NOTE, Action.OFF),
    Check.COUNT_DRIFT: (Action.BLOCK, Action.NOTE, Action.OFF),
    Check.STUCK: (Action.NUDGE, Action.NOTE, Action.OFF),
}


class Doubts(Name):
    TELL = "tell"
    VETO = "veto"
    ENFORCE = "enforce"
    OFF = "off"


class Receipts(Name):
    ALWAYS = "always"
    PROBLEMS = "problems"
    OFF = "off"


class Settings:
    """Each attribute is a key of config.json."""

    def __init__(self) -> None:
        self.checks: dict[Check, Action] = {check: actions[0] for check, actions in ACTIONS.items()}
        self.doubts = Doubts.TELL
        self.receipt = Receipts.ALWAYS
        self.require: tuple[Kind, ...] = ()
        self.rules_off: tuple[str, ...] = ()  # as "check/rule"
        self.test_commands: tuple[str, ...] = ()
        self.build_commands: tuple[str, ...] = ()
        self.lint_commands: tuple[str, ...] = ()
        self.type_commands: tuple[str, ...] = ()
        self.working_tree = True
        self.ignored_paths: tuple[str, ...] = ()
        self.hedge_phrases: tuple[str, ...] = ()
        self.hedge_strict = False
        self.signal_lifetime_seconds = 300
        self.stuck_threshold = 3
        self.veto = False
        self.veto_program = "claude"

    @property
    def declared(self) -> dict[Kind, tuple[str, ...]]:
        """The commands that the user has named for each kind of check."""
        lists = (self.test_commands, self.build_commands, self.lint_commands, self.type_commands)
        return {kind: commands for kind, commands in zip(RUN_KINDS, lists) if commands}
