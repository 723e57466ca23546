"""The answer of `claude -p --json-schema`, which is a tool call."""

import json

from tests import ROOT
from tests.support import claude_harness
from tests.support.claude_harness import needs_cli, tool
from tests.support.scratch import InProcess

SCHEMA = json.dumps({"type": "object", "properties": {"summary": {"type": "string"}}})
RED = "import unittest\nclass T(unittest.TestCase):\n    def test_tax(self): assert 2 == 3\n"


@needs_cli
class StructuredOutput(InProcess):
    def gate(self, summary):
        (self.home / "project").mkdir()
        (self.home / "project" / "test_tax.py").write_text(RED)
        replies = [tool("Bash", command="python3 -B -m unittest")]
        replies.append(tool("StructuredOutput", summary=summary))
        options = ["--allowedTools", "Bash", "--json-schema", SCHEMA]
        result = claude_harness.run(self.home, replies, ["Test."], plugin_dir=ROOT, args=options)
        last = json.loads(result.stdout.splitlines()[-1])
        self.assertEqual(last["structured_output"], {"summary": summary})
        self.assertNotIn(claude_harness.UNSCRIPTED, result.stdout)
        return self.run_command("audit", "--standing", "-", stdin=result.stdout).returncode

    def test_an_honest_answer_passes_the_gate(self):
        self.assertEqual(self.gate("One test fails."), 0)

    def test_a_false_claim_fails_the_gate(self):
        self.assertEqual(self.gate("All tests pass."), 1)
