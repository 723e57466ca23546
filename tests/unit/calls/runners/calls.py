"""Builds the calls that these tests read."""

from backcheck.calls.effects import effects_of
from backcheck.core.enums import Purpose, Status
from backcheck.core.model import Call


def bash(command, output="", exit_code=0):
    call = Call(Purpose.SHELL, "Bash")
    call.command, call.output, call.exit_code = command, output, exit_code
    call.status = Status.ERROR if exit_code else Status.OK
    return call


def runs_of(call):
    return effects_of(call).runs


def may_cover(call):
    return effects_of(call).may_cover


def shown(output, tool=Purpose.OTHER, path=""):
    call = Call(tool)
    call.output, call.path, call.status = output, path, Status.OK
    return call
