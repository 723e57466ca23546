"""`receipt --status-line`: the last receipt, for the tree as it is now."""

from __future__ import annotations

import os
import sys

from backcheck import hosts
from backcheck.commands.last_turn import last_receipt
from backcheck.core import limits
from backcheck.core.enums import Action, Check, Moment
from backcheck.core.model import History
from backcheck.evidence.ledger import Ledger
from backcheck.evidence.receipt import WIDTH, Receipt
from backcheck.hook.looking import Looking
from backcheck.hosts.event import Event
from backcheck.hosts.fields import object_at, parse_row, text_at
from backcheck.store import config, folders


def show() -> int:
    """A session that has no transcript yet is no error here: it gets the results that are kept."""
    folders.restart_in_utf8()
    given = sys.stdin.buffer.read(limits.PAYLOAD_BYTES) if sys.stdin else b""
    fields, event = parse_row(given.strip()) or {}, Event(Moment.STOP, "")
    event.transcript, event.cwd = text_at(fields, "transcript_path"), text_at(fields, "cwd")
    project = text_at(object_at(fields, "workspace"), "project_dir") or event.cwd
    settings = config.load(project)
    settings.checks[Check.HEDGE] = Action.OFF  # its doubts are not shown
    looking = Looking(text_at(fields, "session_id"), project, noted=False)
    look = looking.work_trees if settings.working_tree else None
    host = hosts.serving(None, given)
    found = last_receipt(host.history(event), settings, look) if host else None
    receipt = found[0] if found else Receipt(Ledger(History(()), settings, look))
    if receipt.parts:
        # The host keeps a margin on each side, and reads UTF-8 whatever the locale.
        columns = os.environ.get("COLUMNS", "")
        line = receipt.line(int(columns) - 4 if columns.isdecimal() else WIDTH)
        sys.stdout.buffer.write(f"{line}\n".encode())
    return 0
