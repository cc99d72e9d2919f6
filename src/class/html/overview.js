// Filters and sorts the overview's list of students.
"use strict";

// Laying out thousands of rows is slow, so the rest come when they are asked for.
const PAGE = 200;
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
  more.hidden = found.length <= limit;
  document.getElementById("shown").textContent = `${found.length} of ${rows.length}`;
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

/** A link that shows some students in the list, and no others. */
function listOnClick(link, settings) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    search.value = "";
    change({ q: "", show: "", unseen: false, fault: "", ...settings });
    document.getElementById("list").scrollIntoView();
    show.focus({ preventScroll: true });
  });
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
  if (chosenFault()?.names.includes(fault.dataset.fault)) {
    fault.open = true;
    fault.parentElement.scrollTop = fault.offsetTop;
  }
}
onKey(["/"], () => search.focus());
addEventListener("beforeprint", () => draw(Infinity));
addEventListener("afterprint", () => draw());

search.value = view.get("q") ?? "";
draw();
