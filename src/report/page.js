"use strict";

function sortOnClick(table, rows) {
  const headings = [...table.tHead.rows[0].cells];
  for (const heading of headings.filter((cell) => cell.querySelector("button"))) {
    heading.addEventListener("click", () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const keyed = rows.map((row, position) => ({
        row,
        key: heading.cellIndex ? Number(row.cells[heading.cellIndex].dataset.value) : position,
      }));
      // Rows without a figure stay last in both directions.
      keyed.sort((a, b) => isNaN(a.key) - isNaN(b.key) || sign * (a.key - b.key) || 0);
      table.tBodies[0].replaceChildren();
      keyed.forEach(({ row }) => table.tBodies[0].append(row));
    });
  }
}

function filterOnInput(rows) {
  const [filter, changed, count] = ["filter", "changed", "count"].map((id) => document.getElementById(id));
  const texts = rows.map((row) =>
    [...row.querySelectorAll(".name, .change")].map((cell) => cell.textContent.toLowerCase()).join(" "));
  const update = () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    rows.forEach((row, i) => {
      row.hidden = !words.every((word) => texts[i].includes(word)) ||
        (changed.checked && !row.classList.contains("changed"));
    });
    count.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  };
  filter.addEventListener("input", update);
  changed.addEventListener("input", update);
  update();
}

for (const table of document.querySelectorAll("#rows")) {
  const rows = [...table.tBodies[0].rows];
  sortOnClick(table, rows);
  filterOnInput(rows);
}
