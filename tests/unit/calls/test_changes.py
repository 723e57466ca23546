import sys
import unittest

from backcheck.calls.changes import changed_files, net_changes
from backcheck.calls.effects import effects_of
from backcheck.core.model import Call
from tests.support.sessions import bash, edit, review, session, settings, write


def changed(step):
    """The files whose behaviour this step changed."""
    return [
        change.shown
        for change in effects_of(next(iter(session(step)))).changes
        if change.alters_code
    ]


def series(*steps):
    """Their changes, newest first."""
    calls = [step for step in session(*steps) if isinstance(step, Call)]
    return [change for call in calls for change in reversed(effects_of(call).changes)]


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
            bash("pytest && rm a.py", "1 failed", code=1),
            edit(".agent/hooks/check.py"),
            {**script("x = 1", "x = 2"), "output": '  File "<stdin>", line 2\nAssertionError'},
        ]:
            with self.subTest(step["input"]):
                self.assertEqual(changed(step), [])

    def test_what_changes_the_code(self):
        for step, paths in [
            (edit("a.py"), ["a.py"]),
            (edit("a.py", "a()\nb()", "b()\na()"), ["a.py"]),
            (edit("a.py", 'Q = """select 1"""', 'Q = """select 2"""'), ["a.py"]),
            (write("src/new.rs"), ["src/new.rs"]),
            (bash("sed -i '' -e 's/a b/c/' a.py b.py"), ["a.py", "b.py"]),
            (bash("perl -pi -e 's/a/b/' a.rb"), ["a.rb"]),
            (bash("ruby -0777pi -e 'gsub(/a/, \"b\")' a.rb"), ["a.rb"]),
            (bash("sed -E --in-place=.bak s/a/b/ a.py"), ["a.py"]),
            (bash("cd src && cat > a.ts <<EOF\nx\nEOF"), ["src/a.ts"]),
            (bash("echo x | tee -a a.go"), ["a.go"]),
            (bash("git mv a.py b.py"), ["a.py", "b.py"]),
            (bash("git apply <<EOF\n--- a/a.c\n+++ b/a.c\nEOF"), ["a.c"]),
            (bash("Set-Content src\\A.cs 'x'"), ["src/A.cs"]),
            (bash("for f in a b; do sed -i s/x/y/ $f.py; done"), ["a.py", "b.py"]),
            (
                bash("git -C web mv a.ts b.ts lib"),
                ["web/a.ts", "web/lib/a.ts", "web/b.ts", "web/lib/b.ts"],
            ),
            (edit(".agent/worktrees/fix/src/a.py"), ["src/a.py"]),
            (bash("rm a.py && rm b.py && pytest", "1 failed", code=1), ["a.py", "b.py"]),
            (bash("sed -i s/a/b/ a.py && pytest", "1 failed", code=1), ["a.py"]),
        ]:
            with self.subTest(step["input"]):
                self.assertEqual(changed(step), paths)

    def test_what_a_change_affects(self):
        for step, affects in [
            (edit("README.md"), [None]),
            (edit("tests/summary.md"), [None]),
            (edit("package.json", '"version": "1.0.1"', '"version": "1.0.2"'), ["files"]),
            (bash("npm install && pip install -r requirements.txt && npm i -g pnpm"), []),
            (bash("git pull", "Already up to date."), []),
            (bash("git checkout nope", "error: pathspec 'nope' did not match"), []),
            (bash("git rm --cached a.py && git apply --check fix.patch"), []),
            (bash("git checkout --theirs a.py"), ["tree"]),
            (bash("git stash list && git checkout -b fix"), []),
            (
                edit("Cargo.toml", 'a = { version = "1.0"', 'a = { version = "2.0"'),
                ["files"],
            ),
            (write("uv.lock"), ["files"]),
            (write("tests/fixtures/order.json"), ["files"]),
            (write("src/__snapshots__/cart.snap"), ["files"]),
            (edit("shop/rates.json"), ["files"]),
            (bash("yq -i '.a = 1' app.yml"), ["files"]),
            (bash("git merge main"), ["tree"]),
            (bash("gh pr checkout 12"), ["tree"]),
            (bash("git switch main && git reset --hard"), ["tree", "tree"]),
        ]:
            with self.subTest(step["input"]):
                self.assertEqual([change.affects for change in series(step)], affects)

    def test_a_change_to_the_tree_says_which_tree(self):
        [change] = series(bash("git -C ../other pull"))
        self.assertEqual((change.how, change.cwd), ("merged", "/other"))


BACKUP, RETURN = bash("cp a.py /tmp/a.bak"), bash("cp /tmp/a.bak a.py")
STASH, POP = bash("git stash"), bash("git stash pop")


class Series(unittest.TestCase):
    def test_what_still_stands(self):
        for steps, standing in [
            ([edit("a.py", "x = 1", "x = 2"), edit("a.py", "x = 2", "x = 1")], []),
            ([write("a.py"), edit("a.py"), bash("rm a.py")], []),
            ([edit("src/a.py"), bash("git checkout src/a.py")], []),
            ([edit("src/a.py"), bash("git restore .")], []),
            ([BACKUP, edit("a.py"), RETURN], []),
            ([bash("cp /tmp/try.py tests/a.py"), bash("rm tests/a.py")], []),
            ([edit("a.py"), BACKUP, edit("a.py", "y = 1", "y = 2"), RETURN], ["a.py"]),
            ([edit("a.py"), STASH, POP], ["a.py"]),
            ([edit("a.py"), bash("git merge main")], ["a.py"]),
            ([bash("echo x >> a.py"), bash("rm a.py")], ["a.py", "a.py"]),
        ]:
            with self.subTest([step["input"] for step in steps]):
                self.assertEqual(
                    [c.shown for c in net_changes(series(*steps)) if c.alters_code], standing
                )

    def test_a_stash_that_was_put_back_is_no_change(self):
        changes = series(edit("a.py"), STASH, POP, edit("go.mod"), bash("git pull"))
        self.assertEqual(
            [change.affects for change in net_changes(changes)], ["tree", "files", "code"]
        )

    def test_the_files_left_changed(self):
        for steps, names, more in [
            ([bash("rm -rf dist .venv node_modules/.vite app.sqlite; ls > /tmp/out")], [], False),
            ([write("notes.md"), bash("rm notes.md")], [], False),
            (
                [edit("a.py"), edit("a.py", "y", "z"), edit("README.md")],
                ["README.md", "a.py"],
                False,
            ),
            ([bash("rm .git/worktrees/shop/index.lock")], [], False),
            ([bash("mv .plans/a.md .plans/done/")], [".plans/done/a.md"], False),
            ([bash("git mv a.py b.py; mv c.py /tmp/")], ["c.py", "b.py"], False),
            ([bash("cp /tmp/plan.md docs/plan.md")], ["docs/plan.md"], False),
            (
                [edit("/other/README.md"), write("/me/.agent/a.md")],
                ["/other/README.md"],
                False,
            ),
            ([bash("pip install httpx")], [], False),
            ([edit("a.py"), bash("rm -r old")], ["a.py"], True),
            ([bash("sed -i s/a/b/ src/*.py")], [], True),
        ]:
            with self.subTest([step["input"] for step in steps]):
                changes, has_more = changed_files(series(*steps))
                self.assertEqual(([change.shown for change in changes], has_more), (names, more))


def lines_run(count):
    """How many lines of Python it takes to judge a turn that removed `count` tests, twice."""
    removal = bash("git rm " + " ".join(f"tests/t{n}.py" for n in range(count)))
    red = bash("pytest", "FAILED tests/t0.py::test_a\n1 failed in 1s", 1)
    history = session(red, removal, bash("pytest", "5 passed in 1s"), removal)
    events, before = [], sys.gettrace()

    def trace(*_):
        events.append(None)
        return trace

    sys.settrace(trace)
    try:
        review("All tests pass.", history, settings())
    finally:
        sys.settrace(before)
    return len(events)


class Growth(unittest.TestCase):
    def test_work_is_linear_in_changed_files(self):
        _warm_up, few, many = map(lines_run, (1, 100, 400))
        self.assertLess(many, 4.5 * few)
