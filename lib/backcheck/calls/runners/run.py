from backcheck.core.enums import RUN_KINDS

KINDS = frozenset(RUN_KINDS)
