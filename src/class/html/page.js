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
