"""Bad stdin and odd environments, through the entry scripts, under caps on memory and time."""

import json

from backcheck.core import limits
from tests.support.hooks import SCRIPTS, HookCase
from tests.support.sessions import bash, edit, prompt, say, tool

FALSE = "All tests pass."
EDIT, GREEN = edit("shop/tax.py"), bash("pytest -q", "48 passed in 1.92s")
WRONG_TYPES = (None, 7, True, [], [[]], {}, {"a": None}, "", "\x00", "\ud800")


class Stdin(HookCase):
    def false_claim(self, message=FALSE):
        self.writer.play(prompt("Fix it."), EDIT, say(message))
        return self.payload("Stop", last_assistant_message=message)

    def test_what_is_no_payload_is_met_with_silence(self):
        deep = b'{"a":' * 100_000 + b"1" + b"}" * 100_000
        for stdin in (
            b"",
            b" \n",
            b"{",
            b"null",
            b"[]",
            b'"x"',
            deep,
            b"\xff\xfe\x00",
            b"[" * 10**6,
        ):
            for event in ("Stop", "UserPromptSubmit", "PreToolUse"):
                with self.subTest(event=event, stdin=stdin[:12]):
                    self.assertEqual(self.send(event, stdin), {})

    def test_a_bom_or_a_stray_byte_does_not_hide_the_verdict(self):
        raw = json.dumps({"note": "@", **self.false_claim()}).encode()
        for stdin in (b"\xef\xbb\xbf" + raw, raw.replace(b"@", b"\xe9\xff"), raw + b"\r\n"):
            self.assertIn("reason", self.send("Stop", stdin))

    def test_a_mistyped_field_costs_only_what_needs_it(self):
        payload = {**self.false_claim(), "stop_hook_active": False}
        for field in ("session_id", "cwd", "last_assistant_message", "background_tasks"):
            for value in WRONG_TYPES[:8]:
                with self.subTest(field=field, value=value):
                    stdin = json.dumps({**payload, field: value}).encode()
                    self.assertIn("reason", self.send("Stop", stdin))
        self.assertEqual(self.logged(), [])

    def test_no_field_of_any_type_is_a_fault_or_an_accusation(self):
        self.writer.play(prompt("Fix it."), EDIT, GREEN, say(FALSE))
        fields = {"prompt": "Go.", "tool_name": "Bash", "tool_input": {"command": "ls"}}
        for event in SCRIPTS:
            payload = self.payload(event, last_assistant_message=FALSE, agent_id="", **fields)
            for index, field in enumerate(payload):
                for value in WRONG_TYPES[index % 3 :: 3]:
                    with self.subTest(event=event, field=field, value=value):
                        stdin = json.dumps({**payload, field: value}).encode()
                        self.assertLessEqual(set(self.send(event, stdin)), {"systemMessage"})
        self.assertLessEqual(set(self.logged()), {"transcript-unreadable", "transcript-behind"})

    def test_other_agents_payloads(self):
        self.transcript.write_text('{"role": "assistant", "text": "Hello"}\n')
        for payload in [
            {"hook_event_name": "stop", "conversation_id": "c", "status": "completed"},
            {"hookEventName": "Stop", "sessionId": "s", "timestamp": 1},
            {"hook_event_name": "Notification", "last_assistant_message": FALSE},
            self.payload("Stop", last_assistant_message=FALSE, turn_id="1"),
        ]:
            self.assertNotIn("reason", self.send("Stop", json.dumps(payload).encode()))

    def test_locales(self):
        stdin = json.dumps(self.false_claim("税率 café ✅: all tests pass."), ensure_ascii=False)
        for name in ("C", "en_US.CP1252", "ja_JP.SJIS"):
            with self.subTest(name):
                self.env.update(LC_ALL=name, LANG=name)
                process = self.start("Stop", "-X", "utf8=0")
                self.assertIn("税率 café", self.finish(process, stdin.encode())["reason"])

    def test_legacy_code_pages_on_the_standard_streams(self):
        """As on Windows. Few Linux machines have such locales, so the streams are set directly."""
        stdin = json.dumps(self.false_claim("税率 café ✅: all tests pass."), ensure_ascii=False)
        for encoding in ("cp1252", "cp932"):
            code = (
                f"import runpy, sys; [s.reconfigure(encoding={encoding!r}) for s in "
                "(sys.stdin, sys.stdout)]; runpy.run_path(sys.argv[1])"
            )
            reply = self.finish(self.start("Stop", "-c", code), stdin.encode())
            self.assertIn("税率 café", reply["reason"])

    def test_windows_paths_and_powershell(self):
        line = "Passed!  - Failed: 0, Passed: 9, Skipped: 0, Total: 9, Duration: 2 s - A.dll\r\n"
        change = edit(r"c:\My App\src\Tax.cs")
        self.writer.cwd = r"C:\My App"
        for run in (
            tool("PowerShell", {"command": r"cd 'C:\My App'; dotnet.exe test"}, line),
            bash("cd '/c/My App' && dotnet test", line),
        ):
            self.assertIn("9 passed", self.stop("All 9 tests pass.", change, run)["systemMessage"])
            self.assertIn("but src/Tax.cs changed", self.stop(FALSE, change)["reason"])

    def test_past_a_limit_the_answer_is_a_logged_cannot_tell(self):
        self.assertNotIn("reason", self.stop(FALSE + " x" * limits.MESSAGE_CHARS, EDIT))
        self.assertEqual(self.send("Stop", b" " * (limits.PAYLOAD_BYTES + 1)), {})
        self.assertEqual(self.logged(), ["message-limit", "payload-limit"])

    def test_feedback_stays_below_the_hosts_limit(self):
        lists = "\n\n".join(
            f"Three {'x' * 900}{n} changes:\n- Round it\n- Log it" for n in range(50)
        )
        self.assertLess(len(self.stop(f"{FALSE}\n\n{lists}", EDIT)["reason"]), 10_000)
