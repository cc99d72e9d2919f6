// Comments on lines, ticks criteria, and leads to the next unmarked student. It follows controls.js.

const MOST_OFFERED = 6;

/** How this tab names itself to the server, which keeps assistants from marking the same student. */
function asMarker() {
  if (memory.get("tab") === null) memory.set("tab", String(Math.random()));
  return { tab: memory.get("tab"), by: localStorage.by || null, key: document.querySelector("nav")?.dataset.key ?? "" };
}

/** The page of the next student to mark, or else why there is none. */
async function nextUnmarked() {
  const { key, left } = await send("next-unmarked", asMarker());
  if (key !== null) return { page: new URL(`students/${key}.html#marking`, root) };
  return { why: left > 0 ? "Others are marking the rest." : "Nobody else awaits marking." };
}

function setUpComments(bench, form) {
  const { student, files, written, unwritten } = JSON.parse(bench.dataset.comments);
  const lines = [...bench.querySelectorAll(".source > div")];
  const { text, cost } = form.elements;
  const reusable = form.querySelector(".reusable");
  let current = lines[0];

  /** The source is one stop for Tab, and the arrow keys move in it. */
  function focusLine(line) {
    if (line === undefined) return;
    current.tabIndex = -1;
    current = line;
    line.tabIndex = 0;
    line.focus();
  }

  function offerReusable() {
    const words = folded(text.value).split(/\s+/);
    const fitting = CLASS.comments.filter((one) => words.every((word) => folded(one.text).includes(word)));
    const offer = (one) => {
      const button = element("button", one.cost > 0 ? `${one.text} (−${one.cost})` : one.text);
      button.addEventListener("click", () => ([text.value, cost.value] = [one.text, one.cost]));
      return button;
    };
    reusable.replaceChildren(...fitting.slice(0, MOST_OFFERED).map(offer));
  }

  function openForm(line) {
    focusLine(line);
    const [, source, number] = line.id.split("-");
    const place = `${files[source]}:${number}`;
    const { seen = unwritten, shown, signature } = written[place] ?? {};
    form.setAttribute("name", `comment on ${place}`);
    form.dataset.changes = JSON.stringify([{ action: "comment", student, place, seen }]);
    form.dataset.focus = line.id;
    const remove = form.querySelector(".remove");
    remove.dataset.changes = JSON.stringify([{ action: "undo", subject: { about: "comment", name: [student, place] }, seen }]);
    remove.hidden = !shown;
    form.querySelector("small").textContent = shown ? signature : "";
    form.querySelector("[role=alert]")?.remove();
    [text.value, cost.value] = [shown?.text ?? "", shown?.cost || ""];
    restoreDraft(form);
    offerReusable();
    line.after(form);
    form.hidden = false;
    text.focus();
  }

  for (const line of lines) {
    line.tabIndex = line === current ? 0 : -1;
    line.addEventListener("focus", () => focusLine(line));
    line.addEventListener("click", ({ target }) => {
      if (!target.closest("a") && getSelection().isCollapsed) openForm(line);
    });
    line.addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
      if (event.target !== line || (!step && event.key !== "Enter")) return;
      event.preventDefault();
      event.stopPropagation();
      if (step) focusLine(lines[Math.min(Math.max(lines.indexOf(line) + step, 0), lines.length - 1)]);
      else openForm(line);
    });
  }
  text.addEventListener("input", offerReusable);
  form.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      form.hidden = true;
      current.focus();
    }
    const stops = [text, ...reusable.children];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const movesInText = event.target === text && text.selectionEnd < text.value.length;
    const next = step && !movesInText && stops.includes(event.target) && stops[stops.indexOf(event.target) + step];
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
  onKey(["c"], () => focusLine(current));
}

function setUpCriteria(form) {
  const boxes = [...form.querySelectorAll("[name=met]")].slice(0, 9);
  boxes.forEach((box, index) => {
    box.setAttribute("aria-keyshortcuts", index + 1);
    box.parentElement.append(element("kbd", index + 1));
    onKey([String(index + 1)], () => box.click());
  });
  onKey(["m"], () => form.requestSubmit());
  form.onward = nextUnmarked;
  send("claim", asMarker()).then(({ other }) => {
    if (other) document.getElementById("also-open").textContent = `${other} has this student open too.`;
  });
}

const [bench, criteria, skip] = ["marking", "criteria", "next-unmarked"].map((id) => document.getElementById(id));
bench?.classList.add("workbench");
if (bench) setUpComments(bench, document.getElementById("comment"));
if (criteria) setUpCriteria(criteria);
if (skip) {
  skip.act = async () => {
    const { page, why } = await nextUnmarked();
    if (page) leaveFor(page);
    else tell(why);
  };
  onKey(["u"], () => skip.requestSubmit());
}
