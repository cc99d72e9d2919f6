// Sends the student's program, follows its place in the queue, and shows the report.
"use strict";

const [form, files, code, naming, fileName, statusLine, report] =
  ["check", "files", "code", "naming", "name", "status", "report"].map((id) => document.getElementById(id));
const words = form.dataset;
// The last result, which the server compares the next one with. Only this page has it.
let previous = null;
let current = new AbortController();

// A problem whose message is for the student.
class Refused extends Error {}

function tell(text, isProblem = false) {
  statusLine.classList.toggle("bad", isProblem);
  // A screen reader would read the same words again.
  if (statusLine.textContent !== text) statusLine.textContent = text;
}

function chosenFiles() {
  if (files.files.length > 0) return [...files.files];
  if (code.value.trim() === "") throw new Refused(words.nothing);
  if (!/.\.\w+$/.test(fileName.value.trim())) {
    fileName.focus();
    throw new Refused(words.noName);
  }
  return [new File([code.value], fileName.value.trim())];
}

async function formData() {
  const chosen = chosenFiles();
  // A browser cannot read a file again once it has been edited, so each try needs a new choice.
  files.value = "";
  if (chosen.reduce((sum, file) => sum + file.size, 0) > Number(words.mostBytes)) throw new Refused(words.tooLarge);
  const data = new FormData();
  for (const file of chosen) {
    const bytes = await file.arrayBuffer().catch(() => Promise.reject(new Refused(words.changed)));
    data.append("file", new Blob([bytes]), file.name);
  }
  if (previous) data.append("previous", previous);
  return data;
}

async function* messages(response) {
  if (!response.ok) {
    if (response.status === 403) throw new Refused(await response.text());
    yield await response.json();
    return;
  }
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

async function check(signal) {
  const body = await formData();
  tell(words.sending);
  report.ariaBusy = "true";
  const response = await fetch(form.action, { method: "POST", body, signal, headers: { Accept: "application/x-ndjson" } });
  for await (const message of messages(response)) {
    if (message.error) throw new Refused(message.error.message);
    if (message.html) return message;
    tell(message.progress);
  }
  throw new Error("the answer ended early");
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  // A new try takes the place of one that is still being checked.
  current.abort();
  const { signal } = (current = new AbortController());
  try {
    const checked = await check(signal);
    previous = checked.previous;
    report.innerHTML = checked.html;
    tell(words.done);
    report.focus({ preventScroll: true });
    form.querySelector(".send").scrollIntoView();
  } catch (problem) {
    if (signal.aborted) return;
    // The last report must not pass for that of this try.
    if (report.ariaBusy === "true") report.replaceChildren();
    tell(problem instanceof Refused ? problem.message : words.lost, true);
  }
  report.ariaBusy = "false";
});

code.addEventListener("input", () => {
  files.value = "";
  naming.hidden = code.value === "";
});
code.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.toggle("dragging", type === "dragover");
    if (type !== "drop") return;
    files.files = event.dataTransfer.files;
    statusLine.scrollIntoView({ block: "nearest" });
    form.requestSubmit();
  });
}
