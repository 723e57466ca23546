import unittest

from backcheck.calls.effects import effects_of
from tests.support.sessions import bash, edit, session, write


def changed(step):
    """The files whose behaviour this step changed."""
    return [
        change.shown for change in effects_of(next(iter(session(step)))).changes if change.matters
    ]


def script(old, new):
    body = f"p = 'a.py'\ns = open(p).read().replace({old!r}, {new!r})\nopen(p, 'w').write(s)"
    return bash(f"python3 - <<'EOF'\n{body}\nEOF")


class Changes(unittest.TestCase):
    def test_what_leaves_a_run_standing(self):
        for step in [
            edit("README.md"),
            edit("docs/conf.py"),
            edit("a.py", error=True),
            edit("a.py", "x = 1  # one", "# Why.\nx = 1"),
            edit("a.go", "// old\nf()", "/* new\n * more\n */\nf()"),
            edit("a.py", '"""Old."""\nx = 1', '"""New words."""\nx = 1'),
            edit("a.py", "returns the total of the cart", "returns the sum of the cart"),
            edit("a.ts", "f('a', b)", 'f(\n  "a",\n  b,\n);'),
            edit("a.py", '__version__ = "1.0.1"', '__version__ = "1.0.2"'),
            write("/tmp/probe.py"),
            write("scratch/try.py"),
            write("debug_totals.py"),
            script("# old", "# new"),
            bash("ruff format . && prettier --write src"),
            bash("rm -rf .pytest_cache node_modules dist/app.js"),
            bash("git checkout -b fix && git add -A && git commit -m 'rm a.py'"),
            bash("sed -n 1,5p a.py > /tmp/a.py"),
            bash("python3 -c \"print(open('a.py').read())\""),
            bash("sed -i s/a/b/ a.py", "sed: can't read a.py", code=2),
            bash("cp /tmp/a.py.bak a.py"),
        ]:
            with self.subTest(step["input"]):
                self.assertEqual(changed(step), [])

    def test_what_changes_the_code(self):
        for step, paths in [
            (edit("a.py"), ["a.py"]),
            (edit("a.py", "a()\nb()", "b()\na()"), ["a.py"]),
            (edit("a.py", 'Q = """select 1"""', 'Q = """select 2"""'), ["a.py"]),
            (write("src/new.rs"), ["src/new.rs"]),
            (script("x = 1", "x = 2"), ["a.py"]),
            (bash("sed -i '' -e 's/a b/c/' a.py b.py"), ["a.py", "b.py"]),
            (bash("perl -pi -e 's/a/b/' a.rb"), ["a.rb"]),
            (bash("cd src && cat > a.ts <<EOF\nx\nEOF"), ["src/a.ts"]),
            (bash("echo x | tee -a a.go"), ["a.go"]),
            (bash("git mv a.py b.py"), ["a.py", "b.py"]),
            (bash("git apply <<EOF\n--- a/a.c\n+++ b/a.c\nEOF"), ["a.c"]),
            (bash("Set-Content src\\A.cs 'x'"), ["src/A.cs"]),
            (bash("sed -i s/a/b/ a.py && pytest", "1 failed", code=1), ["a.py"]),
        ]:
            with self.subTest(step["input"]):
                self.assertEqual(changed(step), paths)
