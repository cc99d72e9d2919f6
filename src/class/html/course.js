// Filters a course's table, and opens one student's round from its cell.
"use strict";

const [search, show, cell, extend, adjust] = ["search", "show", "cell", "extend", "adjust"].map((id) =>
  document.getElementById(id),
);
const rows = [...document.querySelector("#totals tbody").rows];

/** The search and the filter live in the address, so that they outlast a decision and Back. */
function draw() {
  const view = new URLSearchParams(location.search);
  [search.value, show.value] = [view.get("q") ?? "", view.get("show") ?? "all"];
  const words = folded(search.value).split(/\s+/);
  for (const row of rows) {
    const name = folded(row.querySelector("span").textContent);
    row.hidden = !row.dataset.tags.includes(show.value) || !words.every((word) => name.includes(word));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  document.getElementById("shown").textContent = `${shown} of ${rows.length}`;
  document.getElementById("nobody").hidden = shown > 0;
}

function undoForm(change) {
  const form = element("form", "", "controls");
  Object.assign(form.dataset, { changes: JSON.stringify([change]), focus: adjust.dataset.focus });
  form.hidden = adjust.hidden;
  form.append(element("button", "Undo"));
  return form;
}

function openCell(button) {
  const row = button.closest("tr");
  const [student, rounds] = STUDENTS[rows.indexOf(row)];
  const { name: round, deadline, exercises } = ROUNDS[button.value];
  const details = rounds[button.value] ?? { exercises: [], adjustments: [], remarks: [] };
  for (const form of [extend, adjust]) {
    form.reset();
    form.setAttribute("name", `${form.id} ${student} ${round}`);
    Object.assign(form.dataset, { changes: JSON.stringify([{ action: form.id, student, round }]), focus: button.id });
    form.querySelector("[role=alert]")?.remove();
    restoreDraft(form);
  }
  extend.hidden = adjust.hidden || !deadline;

  const list = cell.querySelector("ul");
  const add = (...parts) => list.appendChild(element("li")).append(...parts);
  list.replaceChildren();
  details.exercises.forEach(([key, words], index) => {
    const [name, folder] = exercises[index];
    const title = key ? Object.assign(element("a", name), { href: `${folder}/students/${key}.html` }) : name;
    add(title, element("span", words, "cost"));
  });
  if (details.exercises.length === 0) add("Nothing was handed in.");
  for (const remark of details.remarks) add(element("span", remark, "look"));
  for (const [points, reason] of details.adjustments) {
    add(element("span", `${points}: ${reason}`), undoForm({ action: "adjust", student, round, points: 0, reason }));
  }
  if (details.extension) {
    const undo = { action: "undo", round, subject: { about: "extension", name: student } };
    add(element("span", `Extended to ${details.extension}`), undoForm(undo));
  } else if (deadline) {
    add(element("span", `Deadline ${deadline}`, "faint"));
  }
  cell.querySelector("h2").textContent = `${row.querySelector("span").textContent}: ${round}`;
  cell.showModal();
}

rows.forEach((row, index) => {
  for (const button of row.querySelectorAll("button")) {
    button.id = `cell-${index}-${button.value}`;
    button.addEventListener("click", () => openCell(button));
  }
});
for (const field of [search, show]) {
  field.addEventListener("input", () => {
    history.replaceState(null, "", `?${new URLSearchParams({ q: search.value, show: show.value })}`);
    draw();
  });
}
for (const link of document.querySelectorAll(".figures a")) {
  leadToList(link, () => {
    history.replaceState(null, "", link.search);
    draw();
  });
}
cell.querySelector(".cancel").addEventListener("click", () => cell.close());
addEventListener("popstate", draw);
onKey(["/"], () => search.focus());
draw();
