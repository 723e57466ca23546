"""Pieces of messages, command lines and output, for random tests and the fuzzer."""

WORDS = """all tests test pass passes passed passing green clean build lint mypy compiles no 0
    errors failures not if the full suite and , . : ( ) | — ✅ 3 48 1,204 7/9 9/7 50 % of three
    changes total = + I committed pushed verified covered by updated pre-existing fails on main
    probably may be seems to should work now it they everything `a.py` `pytest` `` " ' ** _ İ ² é
    税 http://example.com/a ~~ \x01 \ud800""".split()
WORDS += ["\n", "\n\n", "\n- ", "\n1. ", "\n## ", "\n| ", "\n|---|\n", "\n> ", "\n    "]
SHELL = r"""pytest npm test go ./... git commit push stash apply sed -i rm cp cd make docker compose
    -f bash -c python3 - tail -5 uv run A=1 $A a.py tests/a.py && || | ; & ( ) $( ' " \ > 2>&1
    <<EOF EOF # @' C:\a --deselect -o""".split()
SHELL += ["\n"]
OUTPUTS = (
    "", "48 passed in 1.9s", "FAILED tests/a.py::test_a\n1 failed, 2 passed in 1s", "ok  \ta\t1s",
    "Tests:  1 failed, 2 total", "no tests ran in 0.1s", "[main 1a2b3c4] x", "error: \x1b[31m",
    "² passed in ²s", "9" * 5000 + " passed in 1s", "test\tfail\t1m", "patching file a.py",
)  # fmt: skip
