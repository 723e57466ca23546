import unittest

from backcheck.calls.shell import parse


class Parsing(unittest.TestCase):
    def test_the_commands_that_run(self):
        for line, expected in [
            ("", []),
            ("# pytest", []),
            ("echo 'a && b' \"c; d\"", ["echo a && b c; d"]),
            ("a && b || c; d | e & f\ng", list("abcdefg")),
            ("pytest \\\n  -q", ["pytest -q"]),
            ("CI=1 timeout -k 5 60 uv run --with x python -m pytest -q", ["pytest -q"]),
            ("docker compose -f ci.yml exec -e A=1 api pytest", ["pytest"]),
            ("docker compose up", ["docker compose up"]),
            ("mise exec node@20 -- npx --yes jest", ["jest"]),
            ("doppler run --config ci -- bun test", ["bun test"]),
            ("dotnet test `\n  -c Release", ["dotnet test -c Release"]),
            ("echo a#b 'c'#d #e", ["echo a#b c#d"]),
            ("bash -lc 'ruff check . && mypy'", ["ruff check .", "mypy"]),
            ("if true; then make test; fi", ["true", "make test"]),
            ("out=$(cargo test); echo $out", ["cargo test", "echo $out"]),
            ("cat > a <<'EOF'\npytest\nEOF\nls", ["cat", "ls"]),
            ("git commit -m @'\nit's done\n'@\ngit push", ["git commit -m it's done", "git push"]),
            (r".\venv\Scripts\python.exe -m pytest tests\a.py", [r"pytest tests\a.py"]),
            ('grep "<<EOF" a\nruff', ["grep <<EOF a", "ruff"]),
            ("echo $((1 << n))\n((m <<= 2))\nruff", ["echo $((1 << n))", "ruff"]),
            ("echo $'it\\'s'; ruff", ["echo it's", "ruff"]),
            ('a "$(b "it\'s")"; ruff', ['a $(b "it\'s")', "ruff"]),
            (
                "git commit -m \"$(cat <<'EOF'\nit's (so)\nEOF\n)\"; b",
                ["git commit -m it's (so)", "b"],
            ),
            ("diff <(a) <(b) # c; d", ["diff <(a) <(b)"]),
            ("all=(a b); f() { c; }", ["c"]),
            ("command ruff; command -v ruff", ["ruff", "command -v ruff"]),
            ("uv -q --directory api tool run ruff", ["ruff"]),
            ("find src -name '*.py' -exec ruff check {} +", ["ruff check src/**/*.py"]),
            ('CMD="uv run pytest"; $CMD -q', ["pytest -q"]),
            ("for f in a b; do rm src/$f.py; done", ["for f in a b", "rm src/a.py src/b.py"]),
            ("a " + "$(" * 50, ["too-long-to-read"]),
            ("a;" * 1001, ["too-long-to-read"]),
            ("cat <<EOF\nno EOF here\npytest", ["cat"]),
            ("sh <<< 'pytest -q'", ["pytest -q"]),
            ("echo 'unclosed", ["echo unclosed"]),
        ]:
            with self.subTest(line):
                self.assertEqual([" ".join(command.argv) for command in parse(line)], expected)

    def test_operators(self):
        around = [(c.before, c.after) for c in parse("a 2>&1 | b &&\n c || d\ne &")]
        self.assertEqual(around, [("", "|"), ("|", "&&"), ("&&", "||"), ("||", ";"), (";", "&")])

    def test_redirects(self):
        (command,) = parse("a >out 2>/dev/null 2>&1 >>'the log' <in")
        self.assertEqual((command.argv, command.writes), (["a"], ["out", "the log"]))

    def test_directories(self):
        commands = parse("cd a/b && x; (cd ../c; y); z; cd d; cd -; uv --directory e run w")
        places = [c.directory for c in commands if c.program != "cd"]
        self.assertEqual(places, ["a/b", "a/c", "a/b", "a/b/e"])

    def test_here_documents_and_variables(self):
        script, remove = parse("T=/tmp/t\npython3 - <<PY\nprint(1)\nPY\nrm $T/a")
        self.assertEqual((script.stdin, remove.operands), ("print(1)", ["/tmp/t/a"]))

    def test_git_action(self):
        self.assertEqual(parse("git -C a --git-dir b push -f")[0].git_action(), ("push", ["-f"]))

    def test_any_option_may_stand_before_any_subcommand(self):
        for line, arguments in [
            ("gh pr merge 3", ["3"]),
            ("gh -R o/r pr --repo=o/r merge 3", ["3"]),
            ("gh --verbose pr merge", []),
            ("gh issue pr merge", None),
            ("gh pr view merge", None),
        ]:
            with self.subTest(line):
                self.assertEqual(parse(line)[0].arguments_after("pr", "merge"), arguments)
