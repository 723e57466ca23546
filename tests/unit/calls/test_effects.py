import unittest

from backcheck.calls.effects import effects_of
from tests.support.sessions import agent, bash, edit, read, session, tool

FACTS = ("executes", "reads", "searches", "only_looks", "waits", "failed")


def facts(step):
    effects = effects_of(next(iter(session(step))))
    return " ".join(name for name in FACTS if getattr(effects, name))


class Facts(unittest.TestCase):
    def test_what_a_call_did(self):
        denied = {**bash("./all.sh"), "output": "Permission to use Bash denied.", "error": True}
        for step, expected in [
            (bash("mkdir -p build"), ""),
            (bash("uname -a"), "only_looks"),
            (bash("cat a.py | grep total"), "reads only_looks"),
            (bash("sed --silent 1p a.py"), "reads only_looks"),
            (bash("git merge-base main HEAD"), "reads only_looks"),
            (bash("git grep total"), "reads searches only_looks"),
            (bash("find . -name '*.py' | xargs grep total"), "reads searches only_looks"),
            (bash("docker ps"), "executes reads only_looks"),
            (bash("perl a.pl"), "executes reads"),
            (bash("perl -Ilib t/total.t"), "executes reads"),
            (bash("ruby -Itest test/total_test.rb"), "executes reads"),
            (bash('echo "total: $(./total)"'), "executes reads"),
            (bash("sed -i s/a/b/ a.py"), ""),
            (bash("sleep 5"), "waits"),
            (bash("./all.sh", "no", 1), "executes reads failed"),
            (bash("./all.sh | tail", "error: no"), "executes reads failed"),
            (bash("cat notes.md | tail", "error: no"), "reads only_looks"),
            (denied, "failed"),
            (read("a.py"), "reads only_looks"),
            (edit("a.py"), ""),
            (edit("a.py", error=True), "failed"),
            (agent("Done."), "executes reads searches"),
            (tool("mcp__db__migrate", {}, "ok"), "executes reads searches"),
            (tool("mcp__db__ListTables", {}, "ok"), "executes reads searches only_looks"),
        ]:
            with self.subTest(step["input"]):
                self.assertEqual(facts(step), expected)
