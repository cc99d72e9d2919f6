// Leads from a student's page to the next and the previous one in the list.
"use strict";

const ownKey = document.querySelector("nav").dataset.key;
memory.set("student", ownKey);

/** The keys of the neighbours, and this student's place among those whom the list shows. */
function neighbours() {
  const sorted = inViewOrder();
  const passes = viewFilter();
  const at = sorted.findIndex((student) => student.key === ownKey);
  if (at < 0) return {};
  const before = sorted.slice(0, at).filter(passes);
  const after = sorted.slice(at + 1).filter(passes);
  const place = passes(sorted[at]) ? `${before.length + 1} of ${before.length + 1 + after.length}` : "";
  return { previous: before.at(-1)?.key, next: after[0]?.key, place };
}

// A new score moves the student in the list. The way on stays as it was when the page was opened.
const way = history.state ?? neighbours();
history.replaceState(way, "");

/** Takes this page's place in the history, so that Back always returns to the list. */
function lead(id, keys) {
  if (way[id] === undefined) return;
  const link = document.getElementById(id);
  link.href = inView(`${way[id]}.html`);
  link.hidden = false;
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    location.replace(link.href);
  });
  onKey(keys, () => location.replace(link.href));
}

lead("previous", ["p", "k", "ArrowLeft"]);
lead("next", ["n", "j", "ArrowRight"]);
document.getElementById("place").textContent = way.place ?? "";
document.getElementById("list").href = inView("../index.html");

// Nor does a jump inside the page come between it and the list.
for (const link of document.querySelectorAll('a[href^="#"]')) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    location.replace(link.href);
    history.replaceState(way, "");
  });
}
