// The list's filter and order. They live in the address, so every page and Back agree on them.
"use strict";

const collator = new Intl.Collator(undefined, { numeric: true });

CLASS.students.forEach((student, index) => {
  student.index = index;
});

let view = new URLSearchParams(location.search);

function chosenFault() {
  return CLASS.faults.find((fault) => fault.names.includes(view.get("fault")));
}

/** A test for the students that the view shows. */
function viewFilter() {
  const words = folded(view.get("q") ?? "").split(/\s+/).filter(Boolean);
  const tag = view.get("show") ?? "all";
  const having = view.has("fault") ? new Set(chosenFault()?.students) : null;
  const hasWords = (student) => {
    student.text ??= folded([student.name, student.id, student.score, student.status, student.note].join(" "));
    return words.every((word) => student.text.includes(word));
  };
  return (student) =>
    student.tags.includes(tag) &&
    !(view.has("unseen") && student.tags.includes("looked-at")) &&
    (having === null || having.has(student.index)) &&
    (words.length === 0 || hasWords(student));
}

/** The whole class, in the view's order. */
function inViewOrder() {
  const column = view.get("sort");
  if (!["name", "id", "score", "status", "note"].includes(column)) return CLASS.students;
  const sign = view.has("down") ? -1 : 1;
  const compare =
    column === "score"
      ? (a, b) => (a.score ?? -1) - (b.score ?? -1)
      : (a, b) => collator.compare(a[column], b[column]);
  return [...CLASS.students].sort((a, b) => sign * compare(a, b));
}

/** `page`, with the view in its address. */
function inView(page) {
  const query = view.toString();
  return query ? `${page}?${query}` : page;
}
