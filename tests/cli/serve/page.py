"""A student's visit in Chromium: page.py ADDRESS [AXE_SCRIPT]. The course has tikkupeli and double."""

import json
import sys
from pathlib import Path

from browser import ENTER, TAB, started

ADDRESS = sys.argv[1]
SAMPLES = Path(__file__).parents[3] / "fixtures/tikkupeli/submissions"


def check_file(browser, path, expected):
    browser.call(browser.element("#files") + "/value", {"text": str(SAMPLES / path)})
    browser.click("button")
    browser.wait_for("#score", expected)


def drop(browser, name, content):
    browser.run(f"""const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([{content}], {json.dumps(name)}));
        document.body.dispatchEvent(new DragEvent("drop", {{ dataTransfer, bubbles: true, cancelable: true }}))""")


def tab_to(browser, selector):
    for _ in range(12):
        browser.press(TAB)
        if browser.value(f"document.activeElement.matches({json.dumps(selector)})"):
            return
    raise AssertionError(f"the keyboard does not reach {selector}")


def fits_and_is_accessible(browser):
    for width, scheme in [(360, "dark"), (1200, "light")]:
        browser.resize(width, 800)
        browser.use_colours(scheme)
        assert browser.value("document.documentElement.scrollWidth") <= width
        is_dark = browser.value("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))") < 128
        assert is_dark == (scheme == "dark")
        for axe in sys.argv[2:]:
            browser.run(Path(axe).read_text())
            found = browser.value("axe.run({ preload: false }).then(result => result.violations)")
            serious = [one for one in found if one["impact"] in ("serious", "critical")]
            assert serious == [], [(one["id"], one["nodes"][0]["html"]) for one in serious]


def mending_a_file(browser):
    browser.open(ADDRESS)
    fits_and_is_accessible(browser)
    browser.click("a[href*='check/tikkupeli']")
    browser.wait_for("#handout table", "Laiton maara tikkuja")
    check_file(browser, "wrong-output/refuses_40.py", "of 300")
    assert "40" in browser.text(".finding .talk .input")
    assert "tikut >= 40" in browser.text(".source .marked")
    fits_and_is_accessible(browser)
    check_file(browser, "build-failed/missing_colon.py", "0 of 300: below")
    assert browser.texts("#news") == []
    check_file(browser, "accepted/loop.py", "300 of 300")
    assert "Mended: " in browser.text("#news") and "The last check gave 2" in browser.text("#news")
    loaded = browser.value("performance.getEntriesByType('resource').map(one => one.name)")
    assert loaded and all(name.startswith(ADDRESS) for name in loaded), loaded


def pasting_by_keyboard_in_finnish(browser):
    browser.open(ADDRESS + "/check/double")
    tab_to(browser, ".language")
    browser.press(ENTER)
    browser.wait_for("button", "Tarkista")
    tab_to(browser, "#code")
    browser.press("input();print('<img src=x>')")
    tab_to(browser, "button")
    browser.press(ENTER)
    browser.wait_for("#score", "vain avoimet testit")
    assert browser.value("document.activeElement.id") == "report"
    assert "<img src=x>" in browser.text(".actual") and browser.texts("#report img") == []


def dropping_and_waiting(browser):
    browser.open(ADDRESS + "/check/double")
    browser.click("button")
    browser.wait_for("#status.bad", "Choose your file")
    drop(browser, "large.py", "new Uint8Array(3 << 20)")
    browser.wait_for("#status.bad", "larger than 2 MB")
    browser.run("""window.told = [];
        new MutationObserver(() => told.push(statusLine.textContent)).observe(statusLine, { childList: true });
        window.others = new AbortController();
        const body = new FormData();
        body.append("file", new Blob(["import time; time.sleep(9)"]), "a.py");
        const headers = { Accept: "application/x-ndjson" };
        const send = () => fetch(form.action, { method: "POST", body, headers, signal: others.signal });
        return Promise.all([send(), send()]).then(answers => { window.answers = answers; })""")
    drop(browser, "double.py", json.dumps("print(2 * int(input()))"))
    browser.wait_for("#score", "6 of 6")
    assert any("in the queue" in line for line in browser.value("told")), browser.value("told")
    browser.run("others.abort()")


with started() as chromium:
    for visit in (mending_a_file, pasting_by_keyboard_in_finnish, dropping_and_waiting):
        visit(chromium)
        assert chromium.complaints() == []
print("all checks passed")
