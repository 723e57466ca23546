"""Commits and pushes, known by command and by output."""

from __future__ import annotations

from backcheck.calls.shell import Command, commands_of
from backcheck.core.enums import Kind, Status
from backcheck.core.model import Call, per_step

_COMMITTING = ("commit", "merge", "cherry-pick", "revert", "rebase", "am")
_OTHER_CLIENTS = ("jj", "gt", "sl", "hg", "svn")
_SUCCESS: dict[str, tuple[str, ...]] = {
    Kind.COMMIT: (" file changed", " files changed", "(root-commit)"),
    Kind.PUSH: (
        "[new branch]",
        "[new tag]",
        "Everything up-to-date",
        "(forced update)",
        "set up to track",
    ),
}
_FAILURE: dict[str, tuple[str, ...]] = {
    Kind.COMMIT: ("nothing to commit", "no changes added to commit", "nothing added to commit",
             "files were modified by this hook", "script failed", "Aborting commit",
             "failed to write commit", "Author identity unknown"),
    Kind.PUSH: ("[rejected]", "[remote rejected]", "failed to push", "fatal: unable to access",
           "Could not read from remote", "Authentication failed", "has no upstream branch",
           "No configured push destination", "does not appear to be a git repository"),
}  # fmt: skip


class Event:
    """`failure` is the line that shows that it failed; empty if it worked or may have."""

    def __init__(self, kind: str, command: str, failure: str) -> None:
        self.kind, self.command, self.failure = kind, command, failure


@per_step
def events_of(call: Call) -> list[Event]:
    """In order. Once a link of an `&&` chain has failed, the later ones fail with it."""
    if not any(client in call.command for client in ("git", "gh ", *_OTHER_CLIENTS)):
        return []
    events: list[Event] = []
    broken = ""
    commands = commands_of(call)
    for command in commands:
        broken = broken if command.before in ("&&", "|") else ""
        if kind := _kind(command):
            is_last = command is commands[-1]
            broken = broken or _failure(call, kind, is_last=is_last)
            events.append(Event(kind, " ".join(command.argv[:2]), broken))
    if not any(event.kind == Kind.PUSH for event in events) and _shows_push(call.output):
        events.append(Event(Kind.PUSH, "git push", ""))
    return events


def shows(call: Call, kind: str) -> bool:
    """Did the agent look, and see that it had been done by whatever means?"""
    if "git" not in call.command and "gh " not in call.command:
        return False
    if kind == Kind.COMMIT:
        return "working tree clean" in call.output or "git log" in call.command
    looked = any(word in call.command for word in ("ls-remote", "origin/", "@{u", "gh "))
    return looked or "is up to date with" in call.output or "origin/" in call.output


def _shows_push(output: str) -> bool:
    return (
        " -> " in output and (output.startswith("To ") or "\nTo " in output) and "!" not in output
    )


def _kind(command: Command) -> str:
    action, arguments = command.git_action()
    if command.program in _OTHER_CLIENTS:
        pushes = {"push", "submit"} & set(command.argv)
        return Kind.PUSH if pushes else Kind.COMMIT
    if "--dry-run" in arguments or "--abort" in arguments:
        return ""
    return Kind.PUSH if action == "push" else Kind.COMMIT if action in _COMMITTING else ""


def _failure(call: Call, kind: str, *, is_last: bool) -> str:
    if call.status == Status.DENIED:
        return "not permitted"
    lines = call.output.split("\n")
    updated = kind == Kind.PUSH and any(" -> " in line and ".." in line for line in lines)
    if updated or any(sign in call.output for sign in _SUCCESS[kind]):
        return ""
    if call.exit_code == 0 and is_last:
        return ""
    signs = [
        sign
        for sign in _FAILURE[kind]
        if "nothing to" not in sign or "git status" not in call.command
    ]
    line = next((line for line in lines if any(sign in line for sign in signs)), "")
    if "working tree clean" in line:
        return ""  # it had been committed already
    return line.strip() or (f"exit {call.exit_code}" if call.exit_code and is_last else "")
