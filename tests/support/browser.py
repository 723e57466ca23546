"""Headless Chromium, driven over its debugging pipe."""

import json
import os
import select
import shutil
import subprocess
import time

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --remote-debugging-pipe"""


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
        self.go("about:blank")
        self.go(path.as_uri())

    def go(self, address):
        self.send("Page.navigate", url=address)
        self._wait_for(address)

    def back(self):
        history = self.send("Page.getNavigationHistory")
        entry = history["entries"][history["currentIndex"] - 1]
        self.send("Page.navigateToHistoryEntry", entryId=entry["id"])
        self._wait_for(entry["url"])

    def click(self, selector):
        """With the mouse, so that what is hidden or covered cannot be clicked."""
        box = self.value(
            f"""{{const target = document.querySelector({json.dumps(selector)});
            target.scrollIntoView({{block: "center"}}); target.getBoundingClientRect().toJSON()}}"""
        )
        spot = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for kind in ("mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **spot)

    def texts(self, selector):
        """Of the elements that can be seen."""
        return self.value(
            f"""[...document.querySelectorAll({json.dumps(selector)})]
            .filter(item => item.checkVisibility()).map(item => item.innerText)"""
        )

    def _wait_for(self, address):
        for _ in range(1200):
            if self.value("location.href + document.readyState") == address + "complete":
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
