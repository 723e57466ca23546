"""`--host`, and the agents side by side."""

import uuid

from backcheck import hosts
from tests.support.scratch import CHAT, GUESS, STALE_CLAIM, InProcess
from tests.support.writers import FORMATS

OTHERS = [name for name in hosts.TITLES if name != hosts.DEFAULT]


class Agents(InProcess):
    def setUp(self):
        super().setUp()
        self.session("one", *CHAT, *GUESS, *CHAT)
        self.paths = {name: self.write(name, *STALE_CLAIM) for name in OTHERS}

    def write(self, host, *steps):
        return FORMATS[host](self.home, session=str(uuid.uuid4())).play(*steps).path

    def hosts_found(self, *arguments):
        return sorted(finding["host"] for finding in self.findings(*arguments))

    def test_whose_sessions_are_read(self):
        self.assertEqual(self.hosts_found(), ["claude"])
        self.assertEqual(self.hosts_found("--host", "all"), sorted(hosts.TITLES))
        for name in OTHERS:
            with self.subTest(name):
                self.assertEqual(self.hosts_found("--host", name), [name])
                self.assertEqual(self.hosts_found(self.paths[name]), [name])

    def test_like_sessions_are_not_taken_for_copies(self):
        for name in OTHERS:
            self.write(name, *STALE_CLAIM)
        self.assertEqual(self.hosts_found("--host", "all"), sorted(["claude", *OTHERS * 2]))

    def test_a_file_of_an_unknown_agent_is_named_and_skipped(self):
        self.paths["codex"].with_name("rollout-odd.jsonl").write_text('{"speaker": "robot"}\n')
        done = self.run_command("stats", "--host", "all")
        self.assertRegex(done.stderr, r"\Abackcheck: .*rollout-odd\.jsonl: not a transcript.*\n\Z")
        self.assertIn("5 sessions", done.stdout)

    def test_side_by_side(self):
        self.write("codex", *GUESS)
        rows = {row["host"]: row for row in self.figures("--host", "all")["by_host"]}
        self.assertEqual(rows["codex"]["checks"], {"fact-gate": 1, "hedge": 1})
        hedged = {
            host: [(w["word"], w["share_of_sessions"], w["median_first_turn"]) for w in words]
            for host, row in rows.items()
            if (words := row["hedging"]["by_word"])
        }
        self.assertEqual(hedged, {"claude": [("probably", 1, 2)], "codex": [("probably", 0.5, 1)]})
        output = self.run_command("stats", "--host", "all", "--redact").stdout
        self.assertRegex(output, r"Agent +Claude Code +Codex +Copilot +Cortex Code +Gemini\n")
        self.assertRegex(output, r"\n +fact-gate +0 +1 +1 +1 +1\n")
        self.assertRegex(output, r"\n +probably +100% \(2\)\* +50% \(1\)\*( +0%\*){3}\n")
        self.assertNotIn("By agent", self.run_command("stats").stdout)
