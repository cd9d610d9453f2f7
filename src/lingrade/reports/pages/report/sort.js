// Makes the headers of each table.sortable into buttons. A cell sorts by data-number, data-text or its words.
const collator = new Intl.Collator(undefined, { numeric: true });

function keyOf(cell) {
  const text = cell.dataset.text ?? cell.textContent.trim();
  return { number: cell.dataset.number === undefined ? null : Number(cell.dataset.number), text };
}

// Words come after numbers, and empty cells after words, in either direction.
function compare(a, b, sign) {
  const rank = (key) => (key.number !== null ? 0 : key.text ? 1 : 2);
  return rank(a) - rank(b) || sign * (a.number !== null ? a.number - b.number : collator.compare(a.text, b.text));
}

function sortBy(table, header) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of header.parentNode.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const body = table.tBodies[0];
  const rows = Array.from(body.rows, (row) => ({ row, key: keyOf(row.cells[header.cellIndex]) }));
  rows.sort((a, b) => compare(a.key, b.key, sign));
  body.replaceChildren(); // at once: taking rows out one by one is slow in a large class
  for (const { row } of rows) body.append(row);
}

for (const table of document.querySelectorAll("table.sortable")) {
  for (const header of table.tHead.rows[0].cells) {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    button.addEventListener("click", () => sortBy(table, header));
    header.append(button);
  }
}
