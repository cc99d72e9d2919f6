"""Uses the report in Chromium: browser_checks.py CHECK GRADER RESULTS [AXE.js PAGE...].

tests/cli/systems.rs makes the results folder that each check expects.
"""

import json
import subprocess
import sys
from pathlib import Path

from browser import BACKSPACE, DOWN, ENTER, ESCAPE, RIGHT, TAB, Browser, reviewing, started

CHECK, GRADER, RESULTS = sys.argv[1], sys.argv[2], Path(sys.argv[3])
IDS = "tbody td:nth-child(2)"


def scores() -> dict[str, float | None]:
    return {one["id"]: one["score"] for one in json.loads((RESULTS / "results.json").read_text())["students"]}


def by_command(*decision: str) -> None:
    subprocess.run([GRADER, "review", RESULTS, *decision], check=True, stdout=subprocess.DEVNULL)


def large(browser: Browser) -> None:
    """Three graded students among 3000, by keyboard."""
    browser.open(RESULTS / "index.html")
    assert browser.text("#shown") == "3000 of 3000"
    assert browser.texts(".bar .count") == ["9", "1", "2"]
    assert "s0" in browser.text("#faults")
    browser.press("/s2999")
    assert browser.texts(IDS) == ["s2999"]
    browser.press(BACKSPACE * 5 + TAB * 5 + ENTER * 2)
    assert browser.texts("tbody td:nth-child(3)")[:4] == ["2", "2", "1", "0"]
    browser.press(TAB * 5 + ENTER)
    browser.wait_for("h1", "s0")
    assert browser.text(".finding .expected") == "expected42"
    assert "print(2)" in browser.text(".source")

    browser.click("#list")
    browser.wait_for("tr:focus-within", "s0")
    assert len(browser.seen("#decisions li")) == 8
    browser.click("#decisions .show-all")
    assert len(browser.seen("#decisions li")) == 9 and browser.seen("#decisions .show-all") == []
    assert browser.complaints() == []


def reading(browser: Browser) -> None:
    """Offline: the overview, the way through the list, a student's page, and paper."""
    browser.open(RESULTS / "index.html")
    assert browser.texts(".figures b") == ["6", "1", "3", "150", "1", "1"]
    edges = browser.value("[...document.querySelectorAll('.bar')].map(bar => Number(bar.dataset.from))")
    assert edges == sorted([*range(0, 300, 25), 260]), edges
    assert not browser.value("[...document.querySelectorAll('.controls')].some(one => one.checkVisibility())")
    browser.click("[data-show=below]")
    assert browser.texts(IDS) == ["s1", "s2", "s3"]
    browser.press("/maki")
    assert browser.seen("#students") == [] and browser.seen("#nobody") != []
    browser.call("/back", {})
    browser.wait_for("#shown", "6 of 6")
    assert browser.text(":focus") == "3below the pass mark"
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
    assert browser.texts(".groups td.number") == ["100 / 100", "0 / 100", "0 / 100"]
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
    assert browser.texts(IDS) == ["s3", "s2", "s1"] and browser.text(":focus") == "s2"

    browser.click("#faults summary")
    browser.wait_for("#faults [open] .names", "s2, s3.")
    browser.click("#faults .having")
    assert browser.texts(IDS) == ["s3", "s2"]
    browser.resize(320, 800)
    assert browser.value("document.querySelector('#faults .title').offsetWidth") > 240
    browser.open(RESULTS / "students/paper.html")
    assert "no program among the files" in browser.text(".concern") and "set the score" in browser.text(".concern")

    browser.devtools("Emulation.setEmulatedMedia", media="print")
    for page, parts in [("index.html", ".bar rect, #faults .example"), ("students/s2.html", ".finding, .source")]:
        browser.open(RESULTS / page)
        shown = browser.value(f"[...document.querySelectorAll('{parts}')].map(one => one.checkVisibility())")
        assert shown and all(shown), page
    assert browser.complaints() == []


def boards(browser: Browser) -> None:
    """A Minesweeper student: the inputs of a cut dialogue, the shape of its boards, and paper.

    Then one whose fault costs points in several groups.
    """
    browser.open(RESULTS / "students/s1.html")
    assert "Typed so far:" in browser.text(".finding .cut") and browser.seen(".finding .input") != []
    heights = "[...document.querySelectorAll('.finding > .talk .output')].map(row => row.offsetHeight)"
    for width, media in [(390, "screen"), (720, "print")]:
        browser.resize(width, 800)
        browser.devtools("Emulation.setEmulatedMedia", media=media)
        assert browser.value(f"Math.max(...{heights})") <= 20, media
        assert browser.value("document.documentElement.scrollWidth") <= width
    assert 2 <= browser.printed_sheets() <= 10

    browser.devtools("Emulation.setEmulatedMedia", media="screen")
    decide_a_fault_of_several_parts(browser)
    browser.open(RESULTS / "students/s2.html")
    losing = browser.texts(".groups tr:has(.bad)")
    assert len(losing) > 1 and browser.texts(".groups tr:has(.bad):has(.to-finding)") == losing
    assert "Points lost in each group" in browser.text(".finding .charges")


def decide_a_fault_of_several_parts(browser: Browser) -> None:
    untouched = scores()
    fault = "#faults details:has(li)"
    with reviewing(GRADER, RESULTS) as address:
        browser.open(address)
        browser.click(f"{fault} summary")
        browser.fill(f"{fault} [name=cost]", "1")
        browser.fill(f"{fault} [name=note]", "Unclear" + ENTER)
        save(browser, "more with it)” cost 1?")
        browser.wait_for("#decisions", "costs 1. Unclear")
        assert len(browser.texts("#decisions li")) == 1 and scores() != untouched
        browser.click("#decisions button")
        save(browser, "Undo")
        browser.wait_for("body:not(:has(#decisions)) .notice", "Saved")
    assert scores() == untouched


def save(browser: Browser, preview: str) -> None:
    browser.wait_for("dialog", preview)
    browser.click("dialog .save")


def cancel(browser: Browser, preview: str) -> None:
    browser.wait_for("dialog", preview)
    browser.click("dialog .cancel")
    browser.wait_for("body:not(:has(dialog)) h2", "Students")


def set_score(browser: Browser, score: str, reason: str) -> None:
    browser.fill("input[name=score]", score)
    browser.fill("[name=reason]", reason + ENTER)


def decide_a_fault(browser: Browser, address: str) -> None:
    untouched = scores()
    note = "<b>Our</b> `mistake`"
    by_command("score", "s3", "105", "--reason", "Appeal")
    browser.open(address)
    browser.fill("#by", "Assistant 1")
    browser.click("#faults summary")
    assert browser.field("#faults [name=cost]") == ""
    browser.fill("#faults [name=cost]", "250")
    browser.fill("#faults [name=note]", note + ENTER)
    cancel(browser, "s2: loses 200")
    assert scores() == untouched | {"s3": 105}
    browser.fill("#faults [name=cost]", "35" + ENTER)
    browser.wait_for("dialog", "s3: give the calculated 265 in place of 105")
    assert browser.text("dialog h2") == f"Let “{browser.texts('#faults .title')[0]}” cost 35?"
    browser.click("dialog [type=checkbox]")
    save(browser, "s2: 100 → 265")
    browser.wait_for("#decisions", "costs 35. <b>Our</b> mistake Assistant 1, 2")
    assert scores() == untouched | {"s2": 265, "s3": 265} and browser.texts("#decisions code") == ["mistake"]
    assert [browser.field(f"#faults [name={name}]") for name in ("cost", "note")] == ["35", note]
    assert browser.text(".notice") == "Saved. 2 scores moved."
    browser.wait_for("body:has(.notice:empty)", "Students")


def keep_what_is_typed(browser: Browser, address: str) -> None:
    browser.open(address.replace("index.html", "students/s1.html"))
    browser.fill("input[name=score]", "210")
    browser.fill("[name=reason]", "Not yet sent")
    browser.press(TAB + RIGHT)
    browser.click("#look button")
    browser.wait_for(".notice", "Marked as looked at.")
    assert browser.text("h1") == "s1" and browser.field("[name=reason]") == "Not yet sent"

    with (RESULTS / "overrides.toml").open("a") as overrides:
        overrides.write('\n[students.s1]\nscore = 205\nreason = "Typed in"\n')
    browser.click("form[name=score] button")
    browser.wait_for("[role=alert]", "out of date")
    browser.call("/refresh", {})
    browser.wait_for("#score", "Typed in")
    browser.click("form[name=score] button")
    save(browser, "s1: 205 → 210")
    browser.wait_for("#score", "Not yet sent")
    browser.fill("[name=points]", "-2.5")
    browser.fill("[name=adjust] textarea", "Untidy" + ENTER)
    save(browser, "s1: 210 → 207.5")
    browser.wait_for("#score", "Untidy")
    browser.press("n")
    browser.wait_for("h1", "s2")
    assert browser.text(".notice") == "" and browser.field("[name=reason]") == ""


def settle_a_warning(browser: Browser, address: str) -> None:
    browser.open(address.replace("index.html", "students/stranger.html"))
    browser.click("#settle button")
    browser.wait_for(".settled", "not on the grade sheet")
    assert browser.texts(".concern") == []
    browser.click("#unsettle button")
    browser.wait_for(".concern", "not on the grade sheet")


def meet_a_second_tab(browser: Browser, address: str) -> None:
    paper = address.replace("index.html", "students/paper.html")
    browser.open(paper)
    first_tab = other_tab(browser)
    browser.open(paper)
    set_score(browser, "300", "Read on paper")
    save(browser, "no score → 300")
    browser.wait_for("#score", "Set by hand: Read on paper")
    assert "No program was run" in browser.text("h1 + p") and "Everything" not in browser.text("main")
    browser.call("/window", {"handle": first_tab})
    set_score(browser, "1", "Too late")
    browser.wait_for("[role=alert]", "out of date")
    browser.click("h1")
    browser.press("l")
    browser.wait_for("h1 + p", "looked at")
    assert scores()["paper"] == 300


def deciding(browser: Browser) -> None:
    """Makes each kind of decision, starts the server again, and undoes them."""
    untouched = scores()
    with reviewing(GRADER, RESULTS) as address:
        decide_a_fault(browser, address)
        assert browser.complaints() == []
        keep_what_is_typed(browser, address)
        settle_a_warning(browser, address)
        meet_a_second_tab(browser, address)
    browser.click("#undo-score button")
    browser.wait_for("[role=alert]", "is not running")

    by_command("score", "away", "0", "--reason", "Absent")
    with reviewing(GRADER, RESULTS) as again:
        assert again.split("/")[3] != address.split("/")[3]
        browser.open(again)
        assert browser.text("[data-show=missing] b") == "1"
        browser.click("#unseen")
        assert "paper" not in browser.texts(IDS) and browser.text("#shown") == "5 of 7"
        while undone := browser.texts("#decisions li"):
            browser.click("#decisions button")
            save(browser, "This changes")
            browser.wait_for(f"body:not(:has(#decisions li:nth-child({len(undone)}))) .notice", "Saved")
        assert scores() == untouched


def other_tab(browser: Browser) -> str:
    """Opens a new tab and goes to it. Returns the one that was left."""
    left = browser.call("/window")
    browser.call("/window", {"handle": browser.call("/window/new", {})["handle"]})
    return str(left)


def marking(browser: Browser) -> None:
    """Two assistants mark three students: the first by keyboard alone, the second with the mouse."""
    with reviewing(GRADER, RESULTS) as address:
        browser.open(address)
        assert browser.text("[data-show=unmarked] b") == "3"
        browser.press("u")
        browser.wait_for("h1", "s1")
        browser.press("1c" + DOWN + ENTER + "Needless `copy`" + TAB + "1.5" + ENTER)
        browser.wait_for("#line-0-2:focus .comment", "Needless copy -1.5")
        assert scores()["s1"] is None

        first_tab = other_tab(browser)
        browser.open(address)
        browser.click("#next-unmarked button")
        browser.wait_for("h1", "s2")
        browser.click("#line-0-2")
        browser.click(".reusable button")
        browser.wait_for("#line-0-2 .comment", "Needless copy -1.5")
        second_tab = browser.call("/window")

        browser.call("/window", {"handle": first_tab})
        browser.press("m")
        browser.wait_for("h1", "s3")
        browser.press("c" + ENTER + "Unsent" + ESCAPE + ENTER)
        assert browser.field("#comment textarea") == "Unsent"
        browser.press(BACKSPACE * 6 + "cop" + DOWN + ENTER)
        browser.wait_for("#line-0-1:focus .comment", "Needless copy")
        browser.press(ENTER + TAB * 3 + ENTER)
        browser.wait_for(".notice", "The comment was removed.")
        browser.press("12m")
        browser.wait_for(".notice", "s3 is marked. Others are marking the rest.")

        browser.open(address.replace("index.html", "students/s2.html"))
        browser.wait_for("#also-open", "has this student open too")
        browser.call("/window", {"handle": second_tab})
        browser.click("[value=short]")
        browser.click("#criteria button")
        browser.wait_for(".notice", "Nobody else awaits marking.")
        assert browser.complaints() == []
        browser.call("/window", {"handle": first_tab})
        browser.press("m")
        browser.wait_for("[role=alert]", "out of date")
    assert scores() == {"away": None, "s1": 11.5, "s2": 4.5, "s3": 14}
    assert "Needless `copy`" in (RESULTS / "feedback/s2.txt").read_text()


def course(browser: Browser) -> None:
    """From the course to a round's cell, an exercise and back, with a decision at each level."""
    with reviewing(GRADER, RESULTS) as address:
        browser.open(address)
        assert browser.texts("#totals td button") == ["waits", "waits", "–"]
        assert browser.text("#rounds .tag") == "2 to mark"
        browser.click("[data-show=behind]")
        assert browser.seen("#totals tbody th") == ["s3has 0 of 14 in viikko 1"]
        browser.call("/back", {})
        browser.wait_for("#shown", "3 of 3")

        browser.click("#cell-0-0")
        browser.click("dialog a")
        browser.wait_for("h1", "s1")
        browser.press("12m")
        browser.wait_for("h1", "s2")
        browser.click("#list")
        browser.wait_for("nav", "The course")
        browser.click("nav a")
        browser.wait_for("#cell-0-0", "12.6")

        browser.click("#cell-0-0")
        assert "14, less 1.4 for 1 day late" in browser.text("dialog li")
        browser.run("document.querySelector('[name=until]').value = '2027-01-18T12:00'")
        browser.click("#extend button")
        browser.wait_for("#cell-0-0:focus", "14")
        browser.press(ENTER)
        browser.fill("[name=points]", "2")
        browser.fill("[name=reason]", "Helped others" + ENTER)
        browser.wait_for("#cell-0-0:focus", "16")
        browser.press(ENTER)
        browser.click("dialog li:last-child button")
        browser.wait_for("#cell-0-0", "14.6")
        assert "s1,s1,14.6,14.6" in (RESULTS / "totals.csv").read_text()
        assert browser.complaints() == []


def accessible(browser: Browser) -> None:
    """Nothing serious for axe, and no sideways scrolling, with the controls shown."""
    axe = Path(sys.argv[4]).read_text()
    with reviewing(GRADER, RESULTS) as address:
        for page in sys.argv[5:]:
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
    {check.__name__: check for check in (large, reading, boards, deciding, marking, course, accessible)}[CHECK](
        chromium
    )
print("all checks passed")
