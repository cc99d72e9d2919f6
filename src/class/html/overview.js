// Filters and sorts the overview's list of students.
"use strict";

// Laying out thousands of rows is slow, so the rest come when they are asked for.
const PAGE = 200;
const NAMED_WITH_A_FAULT = 30;
const body = document.querySelector("#students tbody");
const rows = [...body.rows];
const [search, show, unseen, having, more] = ["search", "show", "unseen", "having", "more"].map((id) =>
  document.getElementById(id),
);
let sorted = inViewOrder();

function draw(limit = view.has("all") ? Infinity : PAGE) {
  const found = sorted.filter(viewFilter());
  const listed = document.createDocumentFragment();
  body.replaceChildren();
  for (const student of found.slice(0, limit)) {
    const row = rows[student.index];
    row.hidden = false;
    row.querySelector("a").href = inView(`students/${student.key}.html`);
    listed.append(row);
  }
  body.append(listed);
  document.getElementById("students").hidden = found.length === 0;
  document.getElementById("nobody").hidden = found.length > 0;
  more.hidden = found.length <= limit;
  document.getElementById("shown").textContent = `${found.length} of ${rows.length}`;
  search.value = view.get("q") ?? "";
  show.value = view.get("show") ?? "all";
  unseen.checked = view.has("unseen");
  having.hidden = !view.has("fault");
  having.textContent = `With the fault: ${chosenFault()?.title ?? "one that nobody has"} ✕`;
  for (const heading of document.querySelectorAll("th[data-sort]")) {
    const direction = view.has("down") ? "descending" : "ascending";
    if (heading.dataset.sort === view.get("sort")) heading.setAttribute("aria-sort", direction);
    else heading.removeAttribute("aria-sort");
  }
}

/** Sets each of the view's settings, or removes one whose value is empty or false. */
function change(settings) {
  for (const [name, value] of Object.entries(settings)) {
    if (value) view.set(name, value === true ? "1" : value);
    else view.delete(name);
  }
  if ("sort" in settings) sorted = inViewOrder();
  draw();
  history.replaceState(null, "", inView(location.pathname));
}

/** Makes `link` show some students in the list, and no others. */
function listOnClick(link, settings) {
  leadToList(link, () => change({ q: "", show: "", unseen: false, fault: "", ...settings }));
}

/** Names the first students who have a fault. Their pages lead on through the others who have it. */
function nameStudents(details) {
  const { fault } = details.dataset;
  const { students } = CLASS.faults.find(({ names }) => names.includes(fault));
  const parts = students.slice(0, NAMED_WITH_A_FAULT).flatMap((index) => {
    const { key, name, id } = CLASS.students[index];
    const href = `students/${key}.html?${new URLSearchParams({ fault })}`;
    return [Object.assign(element("a", name.trim() || id), { href }), ", "];
  });
  const ending = students.length > NAMED_WITH_A_FAULT ? " and others." : ".";
  details.querySelector(".names").replaceChildren(...parts.slice(0, -1), ending);
}

/** Puts the focus on the row of the student whose page was left for this one. */
function returnToRow() {
  const student = CLASS.students.find(({ key }) => key === memory.get("student"));
  if (student === undefined || location.hash === "#faults") return;
  const row = rows[student.index];
  if (!row.isConnected && viewFilter()(student)) change({ all: true });
  row.querySelector("a").focus();
}

search.addEventListener("input", () => change({ q: search.value, all: false }));
show.addEventListener("change", () => change({ show: show.value }));
unseen.addEventListener("change", () => change({ unseen: unseen.checked }));
having.addEventListener("click", () => change({ fault: "" }));
more.addEventListener("click", () => change({ all: true }));
for (const heading of document.querySelectorAll("th[data-sort]")) {
  heading.querySelector("button").addEventListener("click", () => {
    change({ sort: heading.dataset.sort, down: heading.getAttribute("aria-sort") === "ascending" });
  });
}
for (const link of document.querySelectorAll(".figures a")) listOnClick(link, { show: link.dataset.show });
for (const fault of document.querySelectorAll("[data-fault]")) {
  listOnClick(fault.querySelector(".having"), { fault: fault.dataset.fault });
  fault.addEventListener("toggle", () => nameStudents(fault), { once: true });
  fault.open = chosenFault()?.names.includes(fault.dataset.fault) ?? false;
}
onKey(["/"], () => search.focus());
addEventListener("popstate", () => {
  view = new URLSearchParams(location.search);
  sorted = inViewOrder();
  draw();
});
addEventListener("pageshow", returnToRow);
for (const kind of ["keydown", "pointerdown"]) addEventListener(kind, () => memory.forget("student"));

// Paper gets every row, and every fault unfolded.
let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = [...document.querySelectorAll("#faults details:not([open])")];
  for (const details of openedForPrint) {
    details.open = true;
    nameStudents(details);
  }
  draw(Infinity);
});
addEventListener("afterprint", () => {
  for (const details of openedForPrint) details.open = false;
  draw();
});

draw();
