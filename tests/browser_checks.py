"""Uses the report in Chromium: browser_checks.py CHECK GRADER RESULTS [AXE.js].

tests/cli/systems.rs makes the results folder that each check expects.
"""

import json
import sys
from pathlib import Path

from browser import BACKSPACE, ENTER, TAB, Browser, reviewing, started

CHECK, GRADER, RESULTS = sys.argv[1], sys.argv[2], Path(sys.argv[3])
IDS = "tbody td:nth-child(2)"


def scores() -> dict[str, float | None]:
    return {one["id"]: one["score"] for one in json.loads((RESULTS / "results.json").read_text())["students"]}


def large(browser: Browser) -> None:
    """Three graded students among 3000, by keyboard."""
    browser.open(RESULTS / "index.html")
    assert browser.text("#shown") == "3000 of 3000"
    assert browser.texts(".bar .count") == ["1", "2"]
    assert "s0" in browser.text("#faults")
    browser.press("/s2999")
    assert browser.texts(IDS) == ["s2999"]
    browser.press(BACKSPACE * 5 + TAB * 5 + ENTER * 2)
    assert browser.texts("tbody td:nth-child(3)")[:4] == ["2", "2", "1", ""]
    browser.press(TAB * 5 + ENTER)
    browser.wait_for("h1", "s0")
    assert browser.text(".finding .expected") == "expected42"
    assert "print(2)" in browser.text(".source")
    assert browser.complaints() == []


def reading(browser: Browser) -> None:
    """Offline: the overview, the way through the list, a student's page, and paper."""
    browser.open(RESULTS / "index.html")
    assert browser.texts(".figures b")[2] == "150"
    edges = browser.value("[...document.querySelectorAll('.bar')].map(bar => Number(bar.dataset.from))")
    assert edges == sorted([*range(0, 300, 25), 260]), edges
    assert not browser.value("[...document.querySelectorAll('.controls')].some(one => one.checkVisibility())")
    browser.press("/maki")
    assert browser.texts(IDS) == ["Mäki"]
    browser.press(BACKSPACE * 4)
    browser.click("#show [value=below]")
    browser.click("[data-sort=id] button")
    browser.click("[data-sort=id] button")
    assert browser.texts(IDS) == ["s3", "s2", "s1"]

    browser.click("tbody a")
    browser.wait_for("#place", "1 of 3")
    browser.press("n")
    browser.wait_for("h1", "s2")
    assert browser.texts(".rules td.number") == ["100 / 100", "0 / 100", "0 / 100"]
    assert browser.text(".finding h2 .cost") == "costs 200 points"
    assert "1 / 0" in browser.text(".source .marked")
    browser.click("#cases summary")
    browser.click("#cases a")
    assert browser.text(".finding:target h2").startswith("1. ")
    browser.press("n")
    browser.wait_for("#place", "3 of 3")
    browser.press("np")
    browser.wait_for("h1", "s2")
    browser.call("/back", {})
    browser.wait_for("#shown", "3 of 6")
    assert browser.texts(IDS) == ["s3", "s2", "s1"]

    browser.click("#faults summary")
    browser.click("#faults .having")
    assert browser.texts(IDS) == ["s3", "s2"]
    browser.open(RESULTS / "students/paper.html")
    assert "no program among the files" in browser.text(".concern") and "set the score" in browser.text(".concern")

    browser.devtools("Emulation.setEmulatedMedia", media="print")
    for page, parts in [("index.html", ".bar rect, #faults p:not(:has(.having))"), ("students/s2.html", "#cases div")]:
        browser.open(RESULTS / page)
        shown = browser.value(f"[...document.querySelectorAll('{parts}')].map(one => one.checkVisibility())")
        assert shown and all(shown), page
    assert browser.complaints() == []


def save(browser: Browser, preview: str) -> None:
    browser.wait_for("dialog", preview)
    browser.click("dialog .save")


def set_score(browser: Browser, score: str, reason: str) -> None:
    browser.fill("[name=score]", score)
    browser.fill("[name=reason]", reason + ENTER)


def deciding(browser: Browser) -> None:
    """Decides, meets a second tab, starts the server again, and undoes it all."""
    untouched = scores()
    note = "<b>Our</b> mistake"
    with reviewing(GRADER, RESULTS) as address:
        browser.open(address)
        browser.click("#faults summary")
        browser.fill("#faults [name=note]", note + ENTER)
        browser.wait_for("dialog", "Will reach the pass mark (2)")
        browser.click("dialog .cancel")
        browser.wait_for("body:not(:has(dialog))", "Common faults")
        assert scores() == untouched
        browser.click("#faults form button")
        save(browser, "s2: 100 → 300")
        browser.wait_for("#decisions", note)
        assert scores() == untouched | {"s2": 300, "s3": 300}

        paper = address.replace("index.html", "students/paper.html")
        browser.open(paper)
        first_tab = browser.call("/window")
        second_tab = browser.call("/window/new", {})["handle"]
        browser.call("/window", {"handle": second_tab})
        browser.open(paper)
        set_score(browser, "300", "Read on paper")
        save(browser, "needs-review → 300")
        browser.wait_for("#score", "Set by hand: Read on paper")
        assert "No program was run" in browser.text("#score") and "Everything" not in browser.text("main")
        assert browser.complaints() == []
        browser.call("/window", {"handle": first_tab})
        set_score(browser, "1", "Too late")
        browser.wait_for(".notice", "out of date")
        browser.click("h1")
        browser.press("l")
        browser.wait_for("h1 + p", "looked at")
        assert scores()["paper"] == 300
    browser.click("[data-about=score] button")
    browser.wait_for(".notice", "is not running")

    with reviewing(GRADER, RESULTS) as again:
        assert again.split("/")[3] != address.split("/")[3]
        browser.open(again)
        browser.click("#unseen")
        assert "paper" not in browser.texts(IDS) and browser.text("#shown") == "5 of 6"
        while undone := browser.texts("#decisions li"):
            browser.click("#decisions button")
            save(browser, "This changes")
            browser.wait_for(f"body:not(:has(#decisions li:nth-child({len(undone)}))) .notice", "Saved")
        assert scores() == untouched


def accessible(browser: Browser) -> None:
    """Nothing serious for axe, and no sideways scrolling, with the controls shown."""
    axe = Path(sys.argv[4]).read_text()
    with reviewing(GRADER, RESULTS) as address:
        for page in ["index.html", "students/s2.html", "students/s1.html", "students/paper.html"]:
            browser.open(address.replace("index.html", page))
            browser.run(axe + ";document.querySelectorAll('details').forEach(one => one.open = true)")
            for width, scheme in [(1200, "light"), (390, "dark")]:
                browser.resize(width, 800)
                browser.use_colours(scheme)
                assert browser.value("document.documentElement.scrollWidth") <= width, (page, width)
                found = browser.value("axe.run().then(result => result.violations)")
                serious = [one for one in found if one["impact"] in ("serious", "critical")]
                assert serious == [], (page, scheme, [(one["id"], one["nodes"][0]["html"]) for one in serious])


with started() as chromium:
    {"large": large, "reading": reading, "deciding": deciding, "accessible": accessible}[CHECK](chromium)
print("all checks passed")
