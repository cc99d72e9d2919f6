"""Drives Chromium through chromedriver. As a script, it takes a picture: browser.py PAGE.html PICTURE.png."""

import base64
import json
import re
import subprocess
import sys
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ENTER, BACKSPACE, TAB, ESCAPE = "\ue007", "\ue003", "\ue004", "\ue00c"
RIGHT, DOWN = "\ue014", "\ue015"
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
# Only keeps a broken test from hanging.
PATIENCE_SECONDS = 120


class Browser:
    def __init__(self, port: str) -> None:
        self.url = f"http://127.0.0.1:{port}/session"
        flags = ["--headless", "--no-sandbox", "--no-proxy-server"]
        flags.append("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
        wanted = {
            "goog:chromeOptions": {"args": flags},
            "goog:loggingPrefs": {"browser": "ALL"},
            "timeouts": {"script": PATIENCE_SECONDS * 1000},
        }
        self.url += "/" + self.call("", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]
        self.resize(1200, 1000)

    def call(self, path: str, body: Any = None, method: str | None = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        try:
            with DIRECT.open(urllib.request.Request(self.url + path, data, method=method)) as response:
                return json.load(response)["value"]
        except urllib.error.HTTPError as error:
            raise RuntimeError(json.load(error)["value"]["message"]) from None

    def devtools(self, command: str, **parameters: Any) -> Any:
        return self.call("/goog/cdp/execute", {"cmd": command, "params": parameters})

    def resize(self, width: int, height: int) -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.devtools("Emulation.setDeviceMetricsOverride", **size)

    def use_colours(self, scheme: str) -> None:
        self.devtools("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])

    def open(self, page: str | Path) -> None:
        self.call("/url", {"url": page.resolve().as_uri() if isinstance(page, Path) else page})

    def run(self, script: str) -> Any:
        return self.call("/execute/sync", {"script": script, "args": []})

    def value(self, expression: str) -> Any:
        return self.run(f"return {expression}")

    def texts(self, selector: str) -> list[str]:
        found: list[str] = self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map(e => e.textContent)")
        return found

    def text(self, selector: str) -> str:
        return " ".join(self.texts(selector))

    def wait_for(self, selector: str, text: str) -> None:
        """Until a page that has loaded shows `text` there."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while text not in self.text(selector) or self.value("document.readyState") != "complete":
            assert time.monotonic() < deadline, f"no {text!r} in {selector}:\n{self.text('body')}"
            time.sleep(0.02)

    def seen(self, selector: str) -> list[str]:
        """The texts of the elements that are not hidden or folded away."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        texts: list[str] = self.value(f"{found}.filter(e => e.checkVisibility()).map(e => e.textContent)")
        return texts

    def field(self, selector: str) -> str:
        return str(self.value(f"document.querySelector({json.dumps(selector)}).value"))

    def printed_sheets(self) -> int:
        return len(re.findall(rb"/Type /Page\b", base64.b64decode(self.devtools("Page.printToPDF")["data"])))

    def element(self, selector: str) -> str:
        (name,) = self.call("/element", {"using": "css selector", "value": selector}).values()
        return f"/element/{name}"

    def click(self, selector: str) -> None:
        self.call(self.element(selector) + "/click", {})

    def fill(self, selector: str, text: str) -> None:
        self.call(self.element(selector) + "/clear", {})
        self.call(self.element(selector) + "/value", {"text": text})

    def press(self, keys: str) -> None:
        strokes = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.call("/actions", {"actions": [{"type": "key", "id": "keys", "actions": strokes}]})

    def complaints(self) -> list[str]:
        """What the console has got since the last call."""
        return [entry["message"] for entry in self.call("/se/log", {"type": "browser"})]

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.call("/screenshot")))


@contextmanager
def started() -> Iterator[Browser]:
    with subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True) as driver:
        try:
            lines = driver.stdout or []
            port = next(found[1] for line in lines if (found := re.search(r"successfully on port (\d+)", line)))
            browser = Browser(port)
            try:
                yield browser
            finally:
                browser.call("", method="DELETE")
        finally:
            driver.terminate()


@contextmanager
def reviewing(grader: str | Path, results: Path) -> Iterator[str]:
    """Runs `grader review`, and gives its address."""
    with subprocess.Popen([grader, "review", results], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(line for line in server.stdout or []).split()[-1]
        finally:
            server.terminate()
            server.communicate()


if __name__ == "__main__":
    with started() as photographer:
        photographer.open(Path(sys.argv[1]))
        photographer.screenshot(Path(sys.argv[2]))
