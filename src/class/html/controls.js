// Shows the controls, and sends each decision to `grader review`.
"use strict";

const MOST_NAMED = 300;
const NOTICE_MS = 4000;

const notice = element("p", "", "notice");
notice.setAttribute("role", "status");
document.querySelector("main").append(notice);
let noticeTimer;

function tell(text) {
  notice.textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.replaceChildren(), NOTICE_MS);
}

/** Each decision records who made it, and several people may share one review. */
function askForName(usual) {
  const field = Object.assign(element("input"), { id: "by", placeholder: usual, value: localStorage.by ?? "" });
  field.addEventListener("input", () => localStorage.setItem("by", field.value.trim()));
  const label = element("label", "Deciding as ", "controls by faint");
  label.append(field);
  document.querySelector("h1 + p").after(label);
}

async function send(path, body) {
  let response;
  try {
    const headers = { "Content-Type": "application/json" };
    response = await fetch(new URL(path, root), { method: "POST", headers, body: JSON.stringify(body) });
  } catch {
    throw new Error("Not saved: the review is not running. Start it again, and use its new address.");
  }
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** Divides one cost among the parts of a fault, to the hundredth. */
function shareCost(changes, cost) {
  const whole = changes.reduce((sum, change) => sum + change.share, 0);
  let [shares, given] = [0, 0];
  for (const change of changes) {
    shares += whole > 0 ? change.share / whole : 1 / changes.length;
    const upToHere = Math.round(cost * 100 * shares);
    change.cost = (upToHere - given) / 100;
    given = upToHere;
  }
}

/** The changes that a form sends, from its own `data-changes` or that of the button that was used. */
function changesOf(form, asked) {
  const typed = valuesOf(form);
  for (const field of form.querySelectorAll("[type=number]")) typed[field.name] = Number(field.value);
  const changes = JSON.parse(asked.changes).map((change) => ({ ...change, ...typed }));
  if (changes[0].action === "cost") shareCost(changes, typed.cost);
  return changes;
}

function namedList(heading, items, draw) {
  if (items.length === 0) return [];
  const list = element("ul", "", "plain");
  for (const item of items.slice(0, MOST_NAMED)) list.appendChild(element("li")).append(draw(item));
  if (items.length > MOST_NAMED) list.append(element("li", `and ${items.length - MOST_NAMED} more`));
  return [element("h3", `${heading} (${items.length})`), list];
}

function scores(count) {
  return count === 1 ? "1 score" : `${count} scores`;
}

/** A choice between a score that was set by hand and the calculated one. */
function keptChoice({ id, student, score, calculated, seen }) {
  const box = Object.assign(element("input"), { type: "checkbox" });
  box.value = JSON.stringify({ action: "undo", subject: { about: "score", name: id }, seen });
  const label = element("label", ` ${student}: give the calculated ${calculated} in place of ${score}`);
  label.prepend(box);
  return label;
}

/** Shows a preview. Resolves to the further changes that were chosen, or to null on Cancel. */
function confirmed(question, { moves, kept, capped }) {
  const crossing = (way) => moves.filter((move) => move.crossing === way);
  const moved = ({ student, from, to }) => `${student}: ${from} → ${to}`;
  const dialog = element("dialog", "", "card");
  dialog.setAttribute("aria-label", question);
  const buttons = element("div", "", "filters");
  for (const choice of ["Save", "Cancel"]) {
    const button = buttons.appendChild(element("button", choice, choice.toLowerCase()));
    button.autofocus = choice === "Save" && kept.length === 0;
    button.addEventListener("click", () => dialog.close(choice));
  }
  const noneCrosses = crossing(null).length === moves.length ? " Nobody moves across the pass mark." : "";
  dialog.append(
    element("h2", question),
    element("p", `This changes ${scores(moves.length)}.${noneCrosses}`),
    ...namedList("Keep a score that was set by hand, unless you tick them", kept, keptChoice),
    ...namedList("Have fewer points to lose than this cost", capped, (one) => `${one.student}: loses ${one.cost}`),
    ...namedList("Will reach the pass mark", crossing("up"), moved),
    ...namedList("Will fall below it", crossing("down"), moved),
    ...namedList("Stay on their side of it", crossing(null), moved),
    buttons,
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      const chosen = [...dialog.querySelectorAll(":checked")].map((box) => JSON.parse(box.value));
      dialog.remove();
      resolve(dialog.returnValue === "Save" ? chosen : null);
    });
  });
}

/** One student's page takes another's place in the history, so that Back returns to the list. */
function leaveFor(page) {
  if (location.pathname.startsWith(new URL("students/", root).pathname)) location.replace(page);
  else location.assign(page);
}

/** Saves what a form asks for. A form's `onward` may then name another page to go to. */
async function decide(form, button) {
  const asked = { ...form.dataset, ...button?.dataset };
  const changes = changesOf(form, asked);
  if (asked.question) {
    // The last pair of braces is ours, whatever a title before it holds.
    const question = asked.question.replace(/\{(\w+)\}\?$/, (_, name) => `${form.elements[name].value}?`);
    const chosen = await confirmed(question, await send("preview", changes));
    if (chosen === null) return;
    changes.push(...chosen);
  }
  const saved = await send("save", changes.map((change) => ({ ...change, by: localStorage.by || null })));
  memory.forget(draftOf(form));
  if (saved.waiting) return tell("Saved. The reports will show it when the class has been graded.");
  const { page, why = "" } = (await form.onward?.()) ?? {};
  const text = `${asked.done ?? `Saved. ${scores(saved.moved)} moved.`} ${why}`.trim();
  memory.set("saved", { page: (page ?? location).pathname, text, focus: asked.focus });
  if (page) leaveFor(page);
  else location.reload();
}

let isDeciding = false;
document.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (isDeciding) return;
  isDeciding = true;
  for (const refusal of document.querySelectorAll("[role=alert]")) refusal.remove();
  try {
    await (event.target.act?.() ?? decide(event.target, event.submitter));
  } catch (error) {
    const refusal = event.target.appendChild(element("p", error.message, "bad"));
    refusal.setAttribute("role", "alert");
    refusal.scrollIntoView({ block: "nearest" });
  }
  isDeciding = false;
});
// Enter sends a text, and Shift and Enter start a new line in it.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || !event.target.matches("textarea")) return;
  event.preventDefault();
  event.target.form.requestSubmit();
});
// A page that Back brings from the browser's memory may be from before a decision.
addEventListener("pageshow", (event) => {
  if (event.persisted) location.reload();
});
onKey(["l"], () => document.getElementById("look")?.requestSubmit());

/** Runs once every script has. `user` makes the decisions unless another name is typed. */
function startControls(user) {
  askForName(user);
  for (const controls of document.querySelectorAll(".controls")) controls.hidden = false;
  for (const hint of document.querySelectorAll(".offline")) hint.hidden = true;
  for (const form of document.querySelectorAll("form[name]")) restoreDraft(form);
  const saved = memory.get("saved");
  memory.forget("saved");
  if (saved?.page !== location.pathname) return;
  tell(saved.text);
  addEventListener("pageshow", () => document.getElementById(saved.focus)?.focus());
}
