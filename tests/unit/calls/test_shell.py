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
            ("bash -lc 'ruff check . && mypy'", ["ruff check .", "mypy"]),
            ("if true; then make test; fi", ["true", "make test"]),
            ("out=$(cargo test); echo $out", ["cargo test", "echo $out"]),
            ("cat > a <<'EOF'\npytest\nEOF\nls", ["cat", "ls"]),
            ("git commit -m @'\nit's done\n'@\ngit push", ["git commit -m it's done", "git push"]),
            (r".\venv\Scripts\python.exe -m pytest tests\a.py", [r"pytest tests\a.py"]),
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
        commands = parse("cd a/b && x; (cd ../c; y); z")
        places = [c.directory for c in commands if c.program != "cd"]
        self.assertEqual(places, ["a/b", "a/c", "a/b"])

    def test_here_documents_and_variables(self):
        script, remove = parse("T=/tmp/t\npython3 - <<PY\nprint(1)\nPY\nrm $T/a")
        self.assertEqual((script.stdin, remove.operands), ("print(1)", ["/tmp/t/a"]))

    def test_git_action(self):
        self.assertEqual(parse("git -C a -c b=c push -f")[0].git_action(), ("push", ["-f"]))
