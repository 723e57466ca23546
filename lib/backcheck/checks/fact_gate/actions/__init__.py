"""What the agent says that it did, and what it did without saying, against the record."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module

from backcheck.core.enums import Kind
from backcheck.core.model import Assessment, Finding
from backcheck.evidence import Evidence
from backcheck.prose.statements import Statements

RULES = ("not-committed", "not-pushed", "not-written")

# The module that assesses each kind of claim, loaded when such a claim is made.
_MODULES = {Kind.COMMIT: "git", Kind.PUSH: "git", Kind.FILE: "written"}


def check(said: Statements, evidence: Evidence) -> Iterator[Assessment | Finding]:
    for claim in said.claims:
        if claim.kind in _MODULES:
            yield import_module(f"{__name__}.{_MODULES[claim.kind]}").assess(claim, said, evidence)
