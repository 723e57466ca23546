"""Type checkers."""

from __future__ import annotations

from backcheck.calls.runners.run import BUILD, TYPES
from backcheck.calls.runners.table.compiled_tests import CARGO_VALUED
from backcheck.calls.runners.table.runner import Runner, by_status

# fmt: off
TOOLS = [
    Runner(
        "tsc", TYPES, "tsc, vue-tsc, tsgo",
        fails=["*: error TS#: *", "* - error TS#: *"],
        scopes="-p --project", valued="--target --module --moduleResolution --lib --outDir --jsx",
        covers=[BUILD], language="javascript",
    ),
    Runner(
        "mypy", TYPES, "mypy, dmypy run",
        passes=["Success: no issues found in # source file(s)"],
        fails=["Found # error(s) in # file(s) (*)", "?{word}.py:{word} error: *"],
        scopes="-p -m", valued="--config-file --cache-dir --exclude", language="python",
    ),
    Runner(
        "pyright", TYPES, "pyright, basedpyright",
        counts=["{failed} error(s), # warning(s), # information(s)",
                "{failed} error(s), # warning(s), # note(s)"],
        fails=["?{word}.py:#:# - error: *"], language="python",
    ),
    Runner(
        "ty", TYPES, "ty check", passes=["?All checks passed!"], fails=["?error[{word}]: *"],
        language="python",
    ),
    Runner(
        "cargo check", TYPES, "cargo check, cargo c",
        passes=["?Finished * target(s*"], fails=["?error: could not compile *"],
        scopes="-p --package", valued=CARGO_VALUED, covers=[BUILD], language="rust",
    ),
    Runner(
        "svelte-check", TYPES, "svelte-check",
        counts=["svelte-check found {failed} error(s) and *"], language="javascript",
    ),
    *by_status(
        TYPES,
        "pyrefly check, pyre check, flow check, deno check, astro check, srb tc, steep check, "
        "phpstan, psalm, mix dialyzer",
    ),
]
# fmt: on
