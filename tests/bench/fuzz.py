"""Coverage-guided fuzzing of one parser. Needs atheris; what it finds becomes a test.

python3 -m tests.bench.fuzz message|command|output -max_total_time=60
"""

import sys

import atheris

with atheris.instrument_imports(include=["backcheck"]):
    import pkgutil

    import backcheck
    from tests.bench import scaling

    # The hooks import late, which would leave most of the code uninstrumented.
    for module in pkgutil.walk_packages(backcheck.__path__, "backcheck."):
        if module.name.split(".")[1] in ("changes", "checks", "claims", "evidence", "runners"):
            __import__(module.name)

from tests.unit.test_properties import OUTPUTS, SHELL, WORDS

PIECES = {
    "message": [word + " " for word in WORDS] + scaling.PROSE,
    "command": [word + " " for word in SHELL] + scaling.SHELL,
    "output": [line + "\n" for line in OUTPUTS] + scaling.OUTPUT,
}


def main():
    name = sys.argv.pop(1)
    parser, pieces = getattr(scaling, name), PIECES[name]

    def one_input(data):
        """A low byte is itself and a high one is a whole piece, so that inputs reach the rules."""
        parser("".join(chr(b) if b < 128 else pieces[(b - 128) % len(pieces)] for b in data))

    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
