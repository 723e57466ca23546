import unittest

from backcheck.evidence import Evidence
from backcheck.evidence.digest import MOST_CHARS, digest
from tests.support.sessions import agent, bash, edit, prompt, read, say, session, settings

RED = bash("pytest -q", "FAILED t.py::test_a\n1 failed in 0.1s", code=1)


def lines(*steps):
    return digest(Evidence(session(*steps), settings()))


class Digest(unittest.TestCase):
    def test_the_telling_steps_across_turns(self):
        earlier = read("a.py"), RED, say("It fails.")
        steps = prompt("Go on."), read("b.py", "CONTENT"), edit("a.py"), edit("b.py")
        self.assertEqual(
            lines(*earlier, *steps, agent("All fine."), bash("./all", "one\ntwo")),
            [
                'the user wrote "Fix the bug."',
                "ran `pytest -q`: exit 1; tests failed `1 failed in 0.1s`, `t.py::test_a` failed",
                'the user wrote "Go on."',
                "read `/repo/b.py`",
                "changed b.py, a.py",
                'a subagent, whose steps are not on record, reported "All fine."',
                'ran `./all`: output ended "one / two"',
                "the record now stands at: 2+ files changed; pytest 1 failed",
            ],
        )

    def test_a_long_session_keeps_its_last_run_and_the_changes_since(self):
        noise = [bash(f"./step {n}", "x" * 100) for n in range(150)]
        found = lines(RED, edit("a.py"), *noise)
        self.assertLess(len("".join(found)), MOST_CHARS + 500)
        self.assertRegex(" | ".join(found[:5]), "pytest -q.*changed a.py.*left out")

    def test_secrets_are_masked(self):
        (_, line, *_) = lines(bash("API_TOKEN=abc123 ./deploy", "see https://me:hunter2@host/"))
        self.assertNotRegex(line, "abc123|hunter2")
