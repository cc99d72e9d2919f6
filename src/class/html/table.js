const body = document.querySelector("#students tbody");
const rows = Array.from(body.rows, (row) => ({ row, cells: Array.from(row.cells, (cell) => cell.textContent) }));
const search = document.querySelector("#search");
const more = document.querySelector("#more");
const collator = new Intl.Collator(undefined, { numeric: true });
// Laying out thousands of rows is slow, so the rest come when they are asked for.
const PAGE = 300;
let limit = PAGE;

function show() {
  const words = search.value.toLowerCase().split(/\s+/);
  const found = rows.filter(({ cells }) => words.every((word) => cells.join(" ").toLowerCase().includes(word)));
  body.replaceChildren(...found.slice(0, limit).map(({ row }) => row));
  more.hidden = found.length <= limit;
  document.querySelector("#shown").textContent = `${found.length} of ${rows.length}`;
}

document.querySelectorAll("#students th").forEach((heading, column, headings) => {
  heading.querySelector("button").addEventListener("click", () => {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    headings.forEach((other) => other.removeAttribute("aria-sort"));
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const byNumber = (a, b) => Number(a || -1) - Number(b || -1);
    const compare = heading.classList.contains("number") ? byNumber : collator.compare;
    rows.sort((a, b) => sign * compare(a.cells[column], b.cells[column]));
    show();
  });
});
search.addEventListener("input", show);
more.addEventListener("click", () => {
  limit = Infinity;
  show();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});
show();
