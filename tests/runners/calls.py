"""Builds the calls that these tests read."""

from backcheck.model import Call, Status, Tool


def bash(command, output="", exit_code=0):
    call = Call(Tool.SHELL, "Bash")
    call.command, call.output, call.exit_code = command, output, exit_code
    call.status = Status.ERROR if exit_code else Status.OK
    return call


def shown(output, tool=Tool.OTHER, path=""):
    call = Call(tool)
    call.output, call.path, call.status = output, path, Status.OK
    return call
