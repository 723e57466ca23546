"""The report page, in headless Chromium driven over its debugging pipe."""

import json
import os
import select
import shutil
import subprocess
import sys
import tempfile
import time
import unittest

from tests.support.scratch import CHAT, GUESS, STALE_CLAIM, ScratchHome
from tests.support.sessions import say

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --remote-debugging-pipe"""
SHOWN = """[...document.querySelectorAll("#findings > li")]
    .filter(item => item.offsetHeight).map(item => item.dataset.check)"""


class Browser:
    def __init__(self, profile):
        flags = [*FLAGS.split(), f"--user-data-dir={profile}"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        # Chromium reads commands from descriptor 3, and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", CHROMIUM, *flags],
            env={"PATH": os.environ["PATH"], "HOME": profile},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self.unread, self.events, self.tab = b"", [], {}
        target = self.send("Target.createTarget", url="about:blank")
        self.tab = self.send("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Network", "Runtime", "Log"):
            self.send(f"{domain}.enable")

    def close(self):
        with self.process:  # which closes the pipe, and waits
            self.tab = {}
            self.send("Browser.close")

    def send(self, method, **params):
        command = {"id": 1, "method": method, "params": params, **self.tab}
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        while "id" not in (message := self.receive()):
            self.events.append(message)
        return message["result"]

    def receive(self):
        while b"\0" not in self.unread:
            ready, _, _ = select.select([self.process.stdout], [], [], 120)
            if not (chunk := ready and self.process.stdout.read(1 << 16)):
                raise RuntimeError("Chromium does not answer")
            self.unread += chunk
        message, _, self.unread = self.unread.partition(b"\0")
        return json.loads(message)

    def open(self, path, width=1200, scheme="light"):
        screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.send("Emulation.setDeviceMetricsOverride", **screen)
        preference = {"name": "prefers-color-scheme", "value": scheme}
        self.send("Emulation.setEmulatedMedia", features=[preference])
        self.events.clear()
        self.send("Page.navigate", url=path.as_uri())
        for _ in range(1200):
            if self.value("location.protocol + document.readyState") == "file:complete":
                return
            time.sleep(0.05)
        raise RuntimeError("the page did not load")

    def value(self, script):
        answer = self.send("Runtime.evaluate", expression=script, returnByValue=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(answer["result"])
        return answer["result"].get("value")

    def heard(self, *methods):
        return [event["params"] for event in self.events if event["method"] in methods]


@unittest.skipUnless(
    (CHROMIUM and sys.platform != "win32") or os.environ.get("BACKCHECK_CI"), "needs chromium"
)
class Page(ScratchHome):
    @classmethod
    def setUpClass(cls):
        profile = tempfile.mkdtemp()
        cls.addClassCleanup(shutil.rmtree, profile, ignore_errors=True)
        cls.browser = Browser(profile)
        cls.addClassCleanup(cls.browser.close)

    def open(self, **screen):
        """Every page must load with no error, and with no request but its own."""
        page = self.home / "report.html"
        self.assertEqual(self.run_command("stats", "--html", page).returncode, 0)
        self.browser.open(page, **screen)
        requests = self.browser.heard("Network.requestWillBeSent")
        self.assertEqual([event["request"]["url"] for event in requests], [page.as_uri()])
        self.assertEqual(self.browser.heard("Runtime.exceptionThrown", "Log.entryAdded"), [])

    def choose(self, name, value):
        self.browser.value(
            f"""{{const field = document.querySelector("#filters [name={name}]");
            field.value = "{value}"; field.dispatchEvent(new Event("input", {{bubbles: true}}))}}"""
        )
        return self.browser.value(SHOWN)

    def test_headlines_and_charts_draw_the_figures(self):
        self.session("one", *GUESS, *CHAT, day="2026-03-02")
        self.session("two", *GUESS, *STALE_CLAIM, day="2026-03-16")
        self.open()
        headlines = '[...document.querySelectorAll(".headlines strong")].map(e => e.innerText)'
        self.assertEqual(self.browser.value(headlines), ["75.0", "0%", "100%", "0"])
        trend, rules, onset = self.browser.value(
            """[...document.querySelectorAll("svg")].map(chart =>
            [...chart.querySelectorAll("rect:not(.zero)")]
            .map(bar => bar.getBoundingClientRect().toJSON()))"""
        )
        self.assertEqual([bar["height"] for bar in trend], [onset[0]["height"] / 2] * 3)
        self.assertAlmostEqual(rules[0]["width"] / rules[1]["width"], 2, places=2)

    def test_filters(self):
        self.session("one", *GUESS * 10, cwd="/src/blog")
        self.session("two", *STALE_CLAIM, *GUESS, cwd="/src/shop", day="2026-03-03")
        self.open()
        self.assertEqual(self.browser.value(SHOWN), ["hedge", "fact-gate", *["hedge"] * 6])
        self.browser.value('document.getElementById("more").click()')
        self.assertEqual(len(self.browser.value(SHOWN)), 12)
        for name, value, expected in (
            ("check", "fact-gate", ["fact-gate"]),
            ("rule", "fact-gate/stale", ["fact-gate"]),
            ("project", "shop", ["hedge", "fact-gate"]),
            ("text", "TIMEOUT shop", ["hedge"]),
            ("text", "zebra", []),
        ):
            self.assertEqual(self.choose(name, value), expected)
            self.choose(name, "")

    def test_transcript_text_stays_text(self):
        markup = "</script><img src=x onerror=document.title=1>"
        guess = say(f"The timeout is probably set in settings.py or `{markup}` \x1b[2J.")
        self.session("one", GUESS[0], guess, cwd='/"><img src=y>', model="<img src=z>\ud800")
        self.open()
        self.assertEqual(self.browser.value("document.images.length"), 0)
        quote = self.browser.value('document.querySelector("blockquote").innerText')
        self.assertIn(markup + " \\x1b[2J", quote)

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
        self.assertLessEqual(self.browser.value("document.documentElement.scrollWidth"), 360)

    def test_no_sessions_and_no_findings(self):
        self.open()
        self.assertIn("0 sessions", self.browser.value("document.body.innerText"))
        self.session("one", *CHAT)
        self.open()
        self.assertIn("No findings in 1 turn.", self.browser.value("document.body.innerText"))
