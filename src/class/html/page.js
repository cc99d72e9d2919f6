// What every page's scripts use.
"use strict";

/** The folder that this report is in. */
const root = new URL("..", document.currentScript.src);

/** What this tab remembers of this report from page to page. */
const memory = {
  get: (name) => JSON.parse(sessionStorage.getItem(`${root} ${name}`)),
  set: (name, value) => sessionStorage.setItem(`${root} ${name}`, JSON.stringify(value)),
  forget: (name) => sessionStorage.removeItem(`${root} ${name}`),
};

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/** Runs `action` on a key, unless a field or a dialog has a use for that key. */
function onKey(keys, action) {
  document.addEventListener("keydown", (event) => {
    const users = ["textarea", "input:not([type=checkbox])"];
    if (event.key !== "/") users.push("select");
    if (event.key.startsWith("Arrow")) users.push("form", ".talk", "pre");
    const isTaken = event.target.closest(users.join()) || document.querySelector("dialog[open]");
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
    if (keys.includes(event.key) && isPlain && !isTaken) {
      event.preventDefault();
      action(event);
    }
  });
}

/** Makes `link` run `narrow` and go to the list of students. Back returns to the link. */
function leadToList(link, narrow) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    history.replaceState({ left: link.getAttribute("href") }, "");
    history.pushState(null, "");
    narrow();
    document.getElementById("list").scrollIntoView();
    document.querySelector("#list h2").focus({ preventScroll: true });
  });
}
addEventListener("popstate", ({ state }) => {
  [...document.links].find((link) => link.getAttribute("href") === state?.left)?.focus();
});

/** What a form holds, by name. Boxes of one name give a list of those that are ticked. */
function valuesOf(form) {
  const values = {};
  for (const field of form.querySelectorAll("input, textarea")) {
    if (field.type !== "checkbox") values[field.name] = field.value;
    else values[field.name] = [...(values[field.name] ?? []), ...(field.checked ? [field.value] : [])];
  }
  return values;
}

// What is typed in a named form stays until it is saved, through reloads and visits to other pages.
const draftOf = (form) => `draft ${location.pathname} ${form.getAttribute("name")}`;
document.addEventListener("input", ({ target: { form } }) => {
  if (form?.hasAttribute("name")) memory.set(draftOf(form), valuesOf(form));
});

function restoreDraft(form) {
  const draft = memory.get(draftOf(form));
  if (draft === null) return;
  for (const field of form.querySelectorAll("input, textarea")) {
    if (field.type === "checkbox") field.checked = draft[field.name].includes(field.value);
    else field.value = draft[field.name];
  }
  form.closest("details")?.setAttribute("open", "");
}

const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ß: "ss", æ: "ae", œ: "oe", ı: "i" };

/** Lower case without accents, so that `maki` finds Mäki. */
function folded(text) {
  const bare = text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "");
  return bare.replace(/[øłđßæœı]/g, (letter) => PLAIN_LETTERS[letter]);
}

// A long list shows its start, and a button for the rest.
const BRIEF = 8;
for (const list of document.querySelectorAll(".long")) {
  const beyond = [...list.children].slice(BRIEF);
  if (beyond.length === 0) continue;
  for (const item of beyond) item.classList.add("beyond");
  const button = element("button", `Show all ${list.children.length}`, "show-all");
  const showAll = () => {
    list.classList.remove("brief");
    button.remove();
  };
  button.addEventListener("click", () => {
    showAll();
    beyond[0].querySelector("summary, a, button")?.focus();
  });
  for (const item of beyond) item.addEventListener("toggle", showAll);
  list.classList.add("brief");
  list.after(button);
}
