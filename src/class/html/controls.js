// Shows the controls, and sends each decision to `grader review`.
"use strict";

const root = new URL("..", document.currentScript.src);
const MOST_NAMED = 300;

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

const notice = element("p", sessionStorage.getItem("notice") ?? "", "notice");
notice.setAttribute("role", "status");
document.querySelector("main").append(notice);
sessionStorage.removeItem("notice");

async function send(path, changes) {
  let response;
  try {
    const headers = { "Content-Type": "application/json" };
    response = await fetch(new URL(path, root), { method: "POST", headers, body: JSON.stringify(changes) });
  } catch {
    throw new Error("Not saved: `grader review` is not running. Start it again, and use its new address.");
  }
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** What a form asks for, as the server reads it. */
function changesOf(form) {
  const { action, about, seen } = form.dataset;
  const name = decodeURIComponent(form.dataset.name ?? "");
  const field = (id) => form.elements[id].value;
  switch (action) {
    case "score":
      return [{ action, student: name, score: Number(field("score")), reason: field("reason"), seen }];
    case "looked-at":
      return [{ action, student: name, seen }];
    case "undo":
      return [{ action, subject: { about, name }, seen }];
    default:
      return [...form.querySelectorAll("[name=fault]:checked")].map((box) => ({
        action,
        fault: box.value,
        cost: Number(field("cost")),
        note: field("note"),
        seen: box.dataset.seen,
      }));
  }
}

function movesList(heading, moves) {
  if (moves.length === 0) return [];
  const list = element("ul", "", "plain");
  for (const { student, from, to } of moves.slice(0, MOST_NAMED)) {
    list.append(element("li", `${student}: ${from} → ${to}`));
  }
  if (moves.length > MOST_NAMED) list.append(element("li", `and ${moves.length - MOST_NAMED} more`));
  return [element("h3", `${heading} (${moves.length})`), list];
}

function scoresThatMove(count) {
  return count === 1 ? "1 score" : `${count} scores`;
}

/** Shows who would move, and resolves to whether to save. */
function confirmed(moves) {
  const crossing = (way) => moves.filter((move) => move.crossing === way);
  const dialog = element("dialog", "");
  const heading = `This changes ${scoresThatMove(moves.length)}`;
  dialog.setAttribute("aria-label", heading);
  const lists = element("div", "", "scroll");
  lists.tabIndex = 0;
  if (crossing(null).length === moves.length) lists.append(element("p", "Nobody moves across the pass mark."));
  lists.append(
    ...movesList("Will reach the pass mark", crossing("up")),
    ...movesList("Will fall below it", crossing("down")),
    ...movesList("Stay on their side of it", crossing(null)),
  );
  const buttons = element("div", "", "filters");
  for (const choice of ["Save", "Cancel"]) {
    const button = element("button", choice, choice.toLowerCase());
    button.autofocus = choice === "Save";
    button.addEventListener("click", () => dialog.close(choice));
    buttons.append(button);
  }
  dialog.append(element("h2", heading), lists, buttons);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "Save");
    });
  });
}

async function decide(form) {
  const changes = changesOf(form);
  if (changes.length === 0) throw new Error("Choose at least one fault.");
  const movesNoScore = [form.dataset.action, form.dataset.about].includes("looked-at");
  if (!movesNoScore && !(await confirmed((await send("preview", changes)).moves))) return;
  notice.textContent = "Saving…";
  const saved = await send("save", changes);
  if (saved.waiting) {
    notice.textContent = "Saved. The class is being graded, and the reports will show this when that finishes.";
    return;
  }
  sessionStorage.setItem("notice", saved.moved ? `Saved. ${scoresThatMove(saved.moved)} moved.` : "Saved.");
  location.reload();
}

let isDeciding = false;
document.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (isDeciding) return;
  isDeciding = true;
  notice.textContent = "";
  notice.classList.remove("bad");
  try {
    await decide(event.target);
  } catch (error) {
    notice.textContent = error.message;
    notice.classList.add("bad");
  }
  isDeciding = false;
});

// A page that Back brings from the browser's memory may be from before a decision.
addEventListener("pageshow", (event) => {
  if (event.persisted) location.reload();
});
onKey(["l"], () => document.querySelector("form[data-action=looked-at]")?.requestSubmit());
for (const controls of document.querySelectorAll(".controls")) controls.hidden = false;
for (const hint of document.querySelectorAll(".offline")) hint.hidden = true;
