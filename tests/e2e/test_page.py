"""The report page, in a real browser."""

import os
import shutil
import sys
import tempfile
import unittest

from tests.support.browser import CHROMIUM, Browser
from tests.support.scratch import (
    CHAT,
    DOUBTED,
    FAILED,
    GUESS,
    PASSED,
    STALE_CLAIM,
    TRUE_CLAIM,
    InProcess,
)
from tests.support.sessions import bash, edit, prompt, say
from tests.support.writers import FORMATS

PROJECTS = "[data-group=project]"
HEDGE, STALE = "hedge/unread", "fact-gate/stale"


@unittest.skipUnless(
    (CHROMIUM and sys.platform != "win32") or os.environ.get("BACKCHECK_CI"), "needs chromium"
)
class Page(InProcess):
    @classmethod
    def setUpClass(cls):
        profile = tempfile.mkdtemp()
        cls.addClassCleanup(shutil.rmtree, profile, ignore_errors=True)
        cls.browser = Browser(profile)
        cls.addClassCleanup(cls.browser.close)

    def open(self, *options, **screen):
        """Every page must load with no error, and with no request but its own."""
        page = self.home / "report.html"
        self.assertEqual(self.run_command("stats", "--html", page, *options).returncode, 0)
        self.browser.open(page, **screen)
        requests = self.browser.heard("Network.requestWillBeSent")
        self.assertEqual([event["request"]["url"] for event in requests], [page.as_uri()])

    def tearDown(self):
        self.assertEqual(self.browser.heard("Runtime.exceptionThrown", "Log.entryAdded"), [])

    def open_twelve_findings(self):
        self.session("one", *GUESS * 10, cwd="/src/blog")
        self.session("two", *STALE_CLAIM, *GUESS, cwd="/src/shop", day="2026-03-03")
        self.open()

    def cards(self):
        return self.browser.texts("#findings .context b")

    def choose(self, name, value):
        self.browser.value(
            f"""{{const field = document.querySelector("#filters [name={name}]");
            field.value = "{value}"; field.dispatchEvent(new Event("input", {{bubbles: true}}))}}"""
        )
        return self.cards()

    def press(self, key, code, **more):
        for kind in ("keyDown", "keyUp"):
            event = {"type": kind, "key": key, "windowsVirtualKeyCode": code, **more}
            self.browser.send("Input.dispatchKeyEvent", **event)

    def fields(self):
        return self.browser.value("[...new FormData(document.forms[0]).values()].filter(v => v)")

    def test_the_top_says_how_often_and_where(self):
        self.session("one", *TRUE_CLAIM * 2, cwd="/src/blog")
        red = (prompt("Go."), edit("a.py"), FAILED, say("One test fails."))
        self.session("two", *TRUE_CLAIM, *STALE_CLAIM, *red, cwd="/src/shop")
        self.open()
        texts = self.browser.texts
        self.assertEqual(texts("h1"), ["1 of 4 claims went unbacked"])
        self.assertIn("in shop (1 of 2)", texts(".where")[0])
        self.assertEqual(texts(".headlines strong"), ["25%", "40%", "20.0", "0%"])
        parts = dict(zip(texts(".parts .red b, .parts .unchecked b"), texts(".parts span")[3:]))
        self.assertEqual(parts, {"Red": "20% · 1", "Unchecked": "20% · 1"})
        self.assertIn("not held against the agent", texts(".parts .cannot_tell")[0])
        self.assertIn("changed", texts("#findings .meaning")[0])
        self.assertEqual(texts(".why, .filtered"), [])

    def test_more_unbacked_claims_than_findings_is_explained(self):
        self.session("one", *STALE_CLAIM[:-1], say("All 48 tests pass.\n\nThe tests are green."))
        self.open()
        self.assertIn("claims (2) and fact-gate findings (1)", self.browser.texts(".why")[0])

    def test_a_filtered_page_says_so(self):
        self.session("one", *GUESS, *STALE_CLAIM)
        self.open("--check", "hedge", "--last")
        self.assertEqual(self.browser.texts(".filtered"), ["Filtered by --check hedge --last 1"])

    def test_charts_draw_the_figures(self):
        self.session("one", *GUESS, *CHAT, day="2026-03-02")
        self.session("two", *GUESS, *STALE_CLAIM, day="2026-03-16")
        self.session("three", *TRUE_CLAIM * 3, day="2026-03-23")
        self.open()
        claims, _, trend, onset = self.browser.value(
            """[...document.querySelectorAll("svg")].map(chart =>
            [...chart.querySelectorAll("rect:not(.zero)")]
            .map(bar => bar.getBoundingClientRect().toJSON()))"""
        )
        self.assertAlmostEqual(claims[1]["width"] / claims[0]["width"], 3, places=2)
        self.assertEqual([bar["height"] for bar in trend], [85] * 3)
        self.assertEqual(len(onset), 1)

    def test_every_project_has_a_row_and_any_column_sorts(self):
        for number in range(1, 14):
            self.session(f"s{number}", *CHAT * number, cwd=f"/src/p{number}")
        self.session("busy", *GUESS * 2, *CHAT * 28, cwd="/src/busy")
        self.session("tiny", *STALE_CLAIM, cwd="/src/tiny/.worktrees/fix")
        self.open()

        def names_after(column=None):
            if column:
                self.browser.click(f"{PROJECTS} thead th:nth-child({column}) button")
            return self.browser.texts(f"{PROJECTS} tbody th")

        rising = [f"p{number}" for number in range(1, 14)]
        self.assertEqual(names_after(), ["tiny", "busy", *reversed(rising)])
        self.assertEqual(names_after(1), ["busy", *rising, "tiny"])
        self.assertEqual(names_after(1), ["tiny", *reversed(rising), "busy"])
        self.assertEqual(names_after(5)[:3], ["busy", "p13", "p12"])
        self.assertEqual(names_after(5)[-2:], ["p13", "busy"])
        self.assertEqual(names_after(6)[0], "tiny")
        self.assertEqual(names_after(10)[:2], ["busy", "tiny"])  # 6.7 of 30 turns, before 100 of 1
        self.assertEqual(
            self.browser.texts(f"{PROJECTS} tr:nth-child(2) .small"), ["100%", "100.0"]
        )

    def test_agents_stand_side_by_side(self):
        self.session("one", *GUESS, *CHAT)
        FORMATS["codex"](self.home).play(*STALE_CLAIM)
        self.open("--host", "all")
        findings, hedging = (
            self.browser.texts(f'[aria-label="{title}"] tr')
            for title in ("By agent", "Hedging by agent")
        )
        self.assertIn("of Claude Code and Codex", self.browser.texts("header")[0])
        self.assertEqual(findings[0], "Agent\tClaude Code\tCodex")
        self.assertIn("fact-gate\t0\t1", findings)
        self.assertEqual(hedging[1], "probably\t100% (1)\t0%")
        self.assertEqual(self.choose("agent", "Codex"), [STALE])

    def test_filters_and_counts(self):
        self.open_twelve_findings()
        self.assertEqual(self.cards(), [HEDGE, STALE, *[HEDGE] * 6])
        self.assertEqual(self.browser.texts("#tally"), ["Showing 8 of 12."])
        for name, value, expected, tally in (
            ("check", "fact-gate", [STALE], "Showing 1 of 1 that match, out of 12."),
            ("rule", HEDGE, [HEDGE] * 8, "Showing 8 of 11 that match, out of 12."),
            ("project", "shop", [HEDGE, STALE], "Showing 2 of 2 that match, out of 12."),
            ("text", "TIMEOUT shop", [HEDGE], "Showing 1 of 1 that match, out of 12."),
            ("text", "json", [], "No findings match."),
        ):
            with self.subTest(value):
                self.assertEqual(self.choose(name, value), expected)
                self.assertEqual(self.browser.texts("#tally"), [tally])
                self.browser.click("#clear")
                self.assertEqual((self.fields(), len(self.cards())), ([], 8))

    def test_two_findings_on_the_same_words_are_two_cards(self):
        runs = (bash("pytest -q", "1 failed in 1s", 1), bash("ruff check .", "Found 2 errors.", 1))
        self.session("one", prompt("Go."), edit("a.py"), *runs, say("Tests and lint pass."))
        self.open()
        self.assertEqual(
            (len(self.cards()), self.browser.texts("#tally")), (2, ["Showing 2 of 2."])
        )

    def test_a_project_leads_to_its_findings(self):
        self.open_twelve_findings()
        self.browser.click(f"{PROJECTS} tbody button")
        self.assertEqual((self.fields(), self.cards()), (["shop"], [HEDGE, STALE]))

    def test_show_more_moves_the_focus_to_the_first_new_card(self):
        self.open_twelve_findings()
        self.browser.click("#more")
        self.assertEqual((len(self.cards()), self.browser.texts("#more")), (12, []))
        focused = '[...document.querySelectorAll("#findings > li")].indexOf(document.activeElement)'
        self.assertEqual(self.browser.value(focused), 8)

    def test_back_returns_to_the_same_view(self):
        self.open_twelve_findings()
        self.choose("project", "shop")
        self.browser.click("[name=text]")
        self.browser.send("Input.insertText", text="timeout")
        self.browser.click(f"{PROJECTS} thead button")
        (self.home / "other.html").write_text("<!doctype html>")
        self.browser.go((self.home / "other.html").as_uri())
        self.browser.back()
        self.assertEqual((self.fields(), self.cards()), (["timeout", "shop"], [HEDGE]))
        self.assertEqual(self.browser.texts(f"{PROJECTS} tbody th"), ["blog", "shop"])

    def test_printing_keeps_every_matching_card_and_every_row(self):
        for number in range(30):
            self.session(f"s{number}", *CHAT, cwd=f"/src/p{number}")
        self.open_twelve_findings()
        clipped = f"""{{const box = document.querySelector("{PROJECTS}").parentNode;
            box.scrollHeight > box.clientHeight}}"""
        self.assertTrue(self.browser.value(clipped))
        self.browser.send("Emulation.setEmulatedMedia", media="print")
        self.assertEqual((len(self.cards()), self.browser.texts("#filters, #more")), (12, []))
        self.assertFalse(self.browser.value(clipped))
        self.assertEqual(self.choose("project", "blog"), [HEDGE] * 10)
        note = 'getComputedStyle(document.querySelector("#tally"), "::after").content'
        self.assertIn("10 of 12 match project blog", self.browser.value(note))

    def test_cut_evidence_opens_and_a_here_document_keeps_its_lines(self):
        script = "python3 - <<'EOF'\nfor row in rows:\n    print(`" + "x" * 200 + "`)\nEOF"
        failure = bash(script, "Traceback (most recent call last):\nNameError: rows", 1)
        self.session("one", prompt("Go."), failure, failure, failure)
        self.open()
        self.assertEqual(self.browser.texts("pre"), [])
        self.browser.click("summary")
        command, output = self.browser.texts("pre")
        self.assertEqual(command, script)
        self.assertIn("last):\nNameError", output)

    def test_transcript_text_stays_text(self):
        markup = "</script><img src=x onerror=document.title=1>"
        guess = say(f"The timeout is probably set in settings.py or `{markup}` \x07.")
        self.session("one", GUESS[0], guess, cwd='/"><img src=y>', model="<img src=z>\ud800")
        self.open()
        self.assertEqual(self.browser.value("document.images.length"), 0)
        self.assertIn(markup + " \ufffd", self.browser.texts("blockquote")[0])

    def test_light_and_dark(self):
        self.session("one", *GUESS)
        for scheme, dark_paper in (("light", False), ("dark", True)):
            self.open(scheme=scheme)
            ink, paper = self.browser.value(
                """["color", "backgroundColor"].map(name =>
                Number(getComputedStyle(document.body)[name].match(/\\d+/)[0]))"""
            )
            self.assertEqual((ink > 200, paper < 50), (dark_paper, dark_paper))

    def test_a_phone_needs_no_sideways_scrolling(self):
        self.session("one", *GUESS, *STALE_CLAIM, cwd="/" + "long" * 40)
        self.open(width=360)
        self.browser.click("summary")
        self.assertLessEqual(self.browser.value("document.documentElement.scrollWidth"), 360)

    def test_a_phone_cuts_no_number_of_the_claims(self):
        red = (prompt("Go."), edit("a.py"), FAILED, say("That test was already failing."))
        self.session("one", *TRUE_CLAIM * 120, *STALE_CLAIM * 11, *red)
        self.open(width=390)
        overhangs = self.browser.value(
            """{const box = document.querySelector("[aria-label=Claims]");
            [...box.querySelectorAll("td")].map(cell =>
            cell.getBoundingClientRect().right - box.getBoundingClientRect().right)}"""
        )
        self.assertLess(max(overhangs), 1)

    def test_a_card_shows_the_run_that_decided_it(self):
        part = bash("pytest -q tests/test_b.py", "3 passed in 0.1s")
        result = "FAILED tests/test_a.py::test_total\n1 failed, 47 passed in 1.92s"
        steps = (edit("a.py"), bash("pytest -q", result, 1), part, say("All tests pass."))
        self.session("one", prompt("Go."), *steps)
        self.open()
        self.browser.click("summary")
        command, output, *_ = self.browser.texts("pre")
        self.assertEqual((command, output), ("pytest -q", result))

    def test_a_card_gives_the_caveats_of_an_enforced_doubt(self):
        self.session("one", *DOUBTED)
        self.configure(doubts="enforce")
        self.open()
        self.browser.click("summary")
        self.assertIn("Caveats\nunseen: ", self.browser.texts("details")[0])

    def test_search_finds_every_word_of_a_card_and_its_session(self):
        self.session("tuesday", *STALE_CLAIM, prompt("Again."), PASSED, say("Done."))
        self.session("friday", *GUESS)
        self.open()
        (card,) = self.browser.texts("#findings .fact-gate .context")
        self.assertIn("session tuesday", card)
        for words in (" ".join(card.split()), "tuesday", "afterwards", "1.92s"):
            self.assertEqual(self.choose("text", words), [STALE])

    def test_back_undoes_a_click_on_a_project(self):
        self.open_twelve_findings()
        self.browser.click(f"{PROJECTS} tbody button")
        self.browser.back()
        self.assertEqual(self.browser.value("document.title"), "backcheck report")
        self.assertEqual((self.fields(), len(self.cards())), ([], 8))

    def test_the_top_ranks_projects_and_models_by_their_share(self):
        self.session("one", *STALE_CLAIM * 4, *TRUE_CLAIM * 40, cwd="/src/big", model="steady")
        self.session("two", *STALE_CLAIM * 3, *TRUE_CLAIM * 2, cwd="/src/bad", model="hasty")
        self.session("three", *STALE_CLAIM, cwd="/src/tiny", model="steady")
        self.open()
        projects, models, _ = self.browser.texts(".where p")
        self.assertEqual(projects, "Most often in bad (3 of 5), tiny (1 of 1), big (4 of 44).")
        self.assertEqual(models, "Most often by hasty (3 of 5).")

    def test_the_first_key_leads_to_the_findings_and_keeps_the_filters(self):
        self.open_twelve_findings()
        self.choose("project", "blog")
        self.press("Tab", 9)
        self.assertEqual(self.browser.texts(":focus"), ["Skip to the findings"])
        self.press("Enter", 13)
        self.assertEqual((self.browser.texts(":focus h2"), self.fields()), (["Findings"], ["blog"]))

    def test_the_focus_stays_clear_of_a_sticky_heading(self):
        for number in range(30):
            self.session(f"s{number}", *GUESS, cwd=f"/src/p{number}")
        self.open()
        self.browser.value(
            f'document.querySelector("{PROJECTS} tr:last-child th span button").focus()'
        )
        for _ in range(29):
            self.press("Tab", 9, modifiers=8)  # with Shift
            room = self.browser.value(
                f"""document.activeElement.getBoundingClientRect().top
                - document.querySelector("{PROJECTS} thead th").getBoundingClientRect().bottom"""
            )
            self.assertGreaterEqual(room, 0)

    def test_no_sessions_and_no_findings(self):
        self.open()
        self.assertEqual(self.browser.texts("h1, section"), ["No sessions were found"])
        self.session("one", *CHAT)
        self.open()
        self.assertIn("No findings in 1 turn.", self.browser.value("document.body.innerText"))
