"""Drives the HTML report in Chromium by keyboard: browser.py INDEX.html [SCREENSHOT.png].

With a screenshot, it only takes that. Otherwise the report must be the one that systems.rs makes.
"""

import base64
import json
import pathlib
import re
import subprocess
import sys
import urllib.request

ENTER, BACKSPACE = "\ue007", "\ue003"
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Browser:
    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}/session"
        flags = ["--headless", "--no-sandbox", "--window-size=1200,1000", "--host-resolver-rules=MAP * ~NOTFOUND"]
        wanted = {"goog:chromeOptions": {"args": flags}, "goog:loggingPrefs": {"browser": "ALL"}}
        self.url += "/" + self.call("", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]

    def call(self, path, body=None, method=None):
        data = None if body is None else json.dumps(body).encode()
        with DIRECT.open(urllib.request.Request(self.url + path, data, method=method)) as response:
            return json.load(response)["value"]

    def value(self, expression):
        return self.call("/execute/sync", {"script": f"return {expression}", "args": []})

    def press(self, keys):
        strokes = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.call("/actions", {"actions": [{"type": "key", "id": "keys", "actions": strokes}]})

    def column(self, number):
        return self.value(f"[...document.querySelectorAll('tbody tr')].map(row => row.cells[{number}].textContent)")


def check(browser):
    tab = "\ue004"
    assert browser.value("document.querySelector('#shown').textContent") == "3000 of 3000"
    assert browser.value("[...document.querySelectorAll('.bar b')].map(bar => bar.textContent)") == ["1", "2"]
    assert "s0" in browser.value("document.querySelector('#faults').textContent")
    browser.press("/s2999")
    assert browser.column(1) == ["s2999"]
    browser.press(BACKSPACE * 5 + tab * 3 + ENTER * 2)
    assert browser.column(2)[:4] == ["2", "2", "1", ""]
    browser.press(tab * 5 + ENTER)
    assert browser.value("document.querySelector('h1').textContent") == "s0"
    assert browser.value("document.querySelector('.finding .expected').textContent") == "expected42"
    assert "print(2)" in browser.value("document.querySelector('.source').textContent")
    assert browser.call("/se/log", {"type": "browser"}) == []
    print("all checks passed")


def main():
    with subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True) as driver:
        try:
            port = next(found[1] for line in driver.stdout if (found := re.search(r"successfully on port (\d+)", line)))
            browser = Browser(port)
            try:
                browser.call("/url", {"url": pathlib.Path(sys.argv[1]).resolve().as_uri()})
                if sys.argv[2:]:
                    pathlib.Path(sys.argv[2]).write_bytes(base64.b64decode(browser.call("/screenshot")))
                else:
                    check(browser)
            finally:
                browser.call("", method="DELETE")
        finally:
            driver.terminate()


main()
