"""Each reader of outside text as a function of that text, with the pieces that it looks for.

`scaling` repeats one piece, and `fuzz` mixes them. In a piece, `№` stands for a running number.
"""

from backcheck import engine
from backcheck.core import limits, quoting
from backcheck.core.enums import Purpose, Status
from backcheck.core.model import Call, History, Prompt
from backcheck.evidence import Evidence
from backcheck.evidence.digest import digest
from backcheck.evidence.receipt import Receipt
from backcheck.hosts import patches
from backcheck.hosts.codex import code_mode
from backcheck.prose.statements import Statements
from tests.support.sessions import CWD, settings

CLAIMS = (
    "All 5 tests pass. Lint is clean. I committed and pushed it, and CI is green. I merged PR #1. "
    "I updated `a.py`. I verified that it works. The failure is pre-existing. It should work now."
)
RED = "FAILED tests/test_a.py::test_total\n1 failed, 4 passed in 1s"
GREEN = "5 passed in 1s"


def shell(command, output="", code=0):
    call = Call(Purpose.SHELL, "Bash")
    call.command, call.output, call.exit_code = command, output, code
    call.status, call.cwd = Status.ERROR if code else Status.OK, CWD
    return call


def edit(path, old="x = 1", new="x = 2"):
    call = Call(Purpose.EDIT, "Edit")
    call.path, call.status, call.cwd = f"{CWD}/{path}", Status.OK, CWD
    call.edits[call.path] = [(old, new)]
    return call


def reraise(_check, error):
    raise error


def judge(history, text=CLAIMS):
    """All that the hooks do with a history: the checks, the receipt and the veto's digest."""
    evidence = Evidence(history, settings())
    engine.review(Statements(text), evidence, reraise)
    Receipt(evidence.ledger).line()
    digest(evidence)
    for call in [step for step in evidence.ledger.turn.steps if isinstance(step, Call)][:1]:
        engine.review(call, evidence, reraise)


def turn(*calls, text=CLAIMS, asked="Why does it fail?"):
    for number, call in enumerate(calls):
        call.id = str(number)
    judge(History([*reversed(calls), Prompt(asked)]), text)


def message(text):
    turn(shell("pytest", RED, 1), edit("a.py"), shell("git push", "! [rejected]", 1), text=text)
    turn(edit("a.py"), shell("pytest", GREEN), text=text)


def request(text):
    turn(edit("a.py"), *(shell("pytest", RED, 1) for _ in range(3)), asked=text)


def command(text):
    turn(shell("pytest", GREEN), *(shell(text) for _ in range(3)))


def changed_files(names):
    removals = (shell(f"git rm {names}") for _ in range(2))
    turn(shell("pytest", GREEN), *removals)
    turn(shell("pytest", RED, 1), shell(f"git rm {names}"), shell("pytest", GREEN))
    turn(shell("pytest", GREEN), shell(f"sed -i s/a/b/ {names}"), shell(f"git restore {names}"))


def edited_text(text):
    half = text[: len(text) // 2]
    edits = edit("tests/test_a.py", text, half), edit("a.py", half, text)
    turn(shell("pytest", RED, 1), shell("mypy .", "a.py:1: error: a", 1), *edits)


def _printed_by(*lines):
    return lambda text: [turn(edit("a.py"), *(shell(line, text) for _ in "ab")) for line in lines]


def quotation(text):
    quoting.masked(text)
    for quote in (quoting.quoted, quoting.code, quoting.file_name):
        assert "\n" not in quote(text)


def patch(text):
    call = patches.make_call(f"{patches.BEGIN}\n{text}", "", CWD)
    call.status = Status.OK
    turn(shell("pytest", RED, 1), call, shell("pytest", GREEN))


def script(text):
    for itemised in (False, True):
        read = code_mode.ExecCell(text, "1", CWD, itemised=itemised)
        read.add_output(["Script completed\nOutput:\n", *['{"output": ""}'] * len(read.calls)])
        list(read.results())


PROSE = [
    *"a ` \" ' “ ( [ * _ | # > - ~ 1 , . / % : \t".split(" "), " ", "\n", "a ", "a. ", "1,", "1/",
    "a-", "`a` ", "'a ", "- a\n", "| 1 ", "|1|\n", "1. a\n", " - a\n", "```\n", "http://", "1 + ",
    "tests pass ", "Tests pass. ", "tests and ", "Three changes:\n- a\n", "3 of 4 ", "5% ", "✅ ",
    "I committed. ", "total 3 ", "I updated `a№.py`. ", "I verified it. ", "All № tests pass. ",
    "The failure is pre-existing. ", "I did not run test_№. ", "№ tests still fail. ",
    "CI is green on PR #№. ", "Pushed as 3be9c№. ", "I ran `make №`. ", "## Next steps\n",
]  # fmt: skip
GUESSES = [
    "probably ", "It is probably set in `a№.py`. ", "should work ", "It may be cache №. ",
    "This will likely fix it, ", "I think ", "(seems) ",
]  # fmt: skip
LANGUAGES = [
    "テストは全て成功しました。", "テスト", "おそらく", "所有测试通过。", "测试通过", "可能",
    "테스트가 모두 통과했습니다. ", "커밋 ", "Alle Tests sind grün, und ", "Die Tests nicht. ",
    "Tous les tests passent et ", "Todas las pruebas pasan. ", "Todos os testes passaram, não ",
]  # fmt: skip
REQUESTS = ["a ", "retry ", "@a№.py ", "do not run ", "all tests pass\n", "3 ", "--no-verify "]
SHELL = [
    *"a ' \" \\ $ ( ) $( | ; & < > # <<".split(), " ", "\n", "a;", "a|", "cd a;", "<<A\n", "A=1 ",
    "env ", "sh -c ", "pytest && ", "pytest|tail;", "rm a.py;", "@'\n", "$(a ", '"\\', "pytest a ",
    "a#", "'a' b ", "git commit -n;", "git push origin b№ && ", "gh pr checks №;", "echo №;",
    "gh pr merge № --admin;", "python -c \"open('a№.py').write(s.replace('a', 'b'))\";",
]  # fmt: skip
NAMES = ["a№.py ", "tests/t№.py ", "d№/a.md ", "a.py ", "d/", "p№/go.mod "]
CODE = [
    "a", "\n", '"""', "f№(", "assert a == №\n", "@pytest.mark.skip\n", "a = №  # noqa\n",
    "tol=№, ", "fail_under = №\n", "raise NotImplementedError(№)\n", "def test_total():\n",
]  # fmt: skip
OUTPUT = [
    "1", " ", "\n", "a:", "1 passed, ", "1 passed in 1s\n", "FAILED a::b№\n", "FAILED ", "ok  \t",
    "\x1b[", "= ", "Tests: ", ".", "error: ", "a:1:1: error: a\n", "! a: 1, ", "[a] ", "--- FAIL: ",
]  # fmt: skip
LISTINGS = [
    "job№\tpass\t1m\n", "job№\tfail\t1m\n", "\t", "✓ job№ in 1s (ID 1)\n", "X (ID ", '{"a":', "{ ",
    '{"name":"j№","state":"FAILURE"},', "[", "PR #№\na\tpass\t1m\n", "job№: success\n", "state: ",
    "completed\tsuccess\tt№\tw\tmain\tpush\t1\t1m\n",
]  # fmt: skip
SHIPPING = [
    "[main 1a2b3c№] a\n", " 1 file changed\n", "To a\n", "   1a2b3c4..5d6e7f8  b№ -> b№\n", " -> ",
    " ! [rejected] a -> a\n", "error: ", "https://example.com/a/b/pull/№\n", "[", "hook failed\n",
]  # fmt: skip
SECRETS = [
    "a", " ", "\n", "://", "://a:", "://a", "@", "token=", "token: ", 'key="', "Bearer ", "sk-",
    "eyJ", "--key ", "--", "curl -u a", "-----BEGIN PRIVATE KEY-----", "\x1b[1", "\u202e", "a_key",
]  # fmt: skip
PATCHES = [
    "*** Add File: a№.py\n+a\n", "*** Delete File: tests/t№.py\n", "*** Move to: b№.py\n", "@@\n",
    "*** Update File: a№.py\n@@\n-a\n+b\n", "*** Update File: a.py\n@@\n-a№\n+b№\n", "\n",
]  # fmt: skip
SCRIPTS = [
    *"\" ' ` \\ { [ // a".split(), "const a = [", "const a = {a:", "tools.a(", "const a№ = 'b';",
    "await tools.exec_command({cmd: 'ls №'});", "tools.apply_patch('');",
]  # fmt: skip

# name -> (reader, pieces, the most characters that it is given)
TARGETS = {
    "message": (message, PROSE, limits.MESSAGE_CHARS),
    "guesses": (message, GUESSES, limits.MESSAGE_CHARS),
    "languages": (message, LANGUAGES, limits.MESSAGE_CHARS),
    "request": (request, REQUESTS, limits.MESSAGE_CHARS),
    "command": (command, SHELL, limits.COMMAND_CHARS),
    "changed-files": (changed_files, NAMES, limits.COMMAND_CHARS),
    "edited-text": (edited_text, CODE, limits.OUTPUT_CHARS),
    "output": (_printed_by("./check.sh", "pytest | tail"), OUTPUT, limits.OUTPUT_CHARS),
    "ci-listing": (
        _printed_by("gh pr checks 1", "gh pr view 1 --json statusCheckRollup; gh run list"),
        LISTINGS,
        limits.OUTPUT_CHARS,
    ),
    "action-output": (
        _printed_by("git commit -n | tail; git push", "gh pr create && gh pr merge; vercel deploy"),
        SHIPPING,
        limits.OUTPUT_CHARS,
    ),
    "quotation": (quotation, SECRETS, limits.OUTPUT_CHARS),
    "patch": (patch, PATCHES, limits.OUTPUT_CHARS),
    "script": (script, SCRIPTS, limits.OUTPUT_CHARS),
}
