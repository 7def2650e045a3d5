// The page is whole without this script. It shows the value of the nearest mark, and sorts tables.
const tip = document.body.appendChild(document.createElement("div"));
tip.id = "tip";
tip.hidden = true;

// A path's `data-tips` has a line of text for each of its points, which lie on a square of 1000.
const marksOf = (svg) => [...svg.querySelectorAll("[data-tips]")].flatMap((path) => {
  const points = [...path.getAttribute("d").matchAll(/[ML](\S+) ([^ML]+)/g)];
  const name = path.dataset.name ? path.dataset.name + "\n" : "";
  return path.dataset.tips.split("\n").map((text, at) => [points[at][1], points[at][2], name + text]);
});

// A map has a text for each of its equal cells, which go row by row from the bottom.
function cellAt(svg, box, event) {
  const map = svg.querySelector("[data-cells]");
  if (!map) return null;
  const [columns, rows, cells] = map.texts ??= ["columns", "rows", "cells"].map((key) => map.dataset[key].split("\n"));
  const place = (share, names) => Math.max(0, Math.min(Math.floor(share * names.length), names.length - 1));
  const column = place((event.clientX - box.left) / box.width, columns);
  const row = place((box.bottom - event.clientY) / box.height, rows);
  const x = box.left + (column + 0.5) / columns.length * box.width;
  const y = box.bottom - (row + 0.5) / rows.length * box.height;
  return [0, x, y, `${columns[column]}, ${rows[row]}: ${cells[row * columns.length + column] || "-"}`];
}

function point(event) {
  const svg = event.target.closest?.(".plot > svg");
  const cell = event.target.closest?.("[data-tip]");
  const box = svg?.getBoundingClientRect();
  let nearest = cell ? [0, event.clientX, event.clientY, cell.dataset.tip] : svg && cellAt(svg, box, event);
  for (const [across, down, text] of svg ? (svg.marks ??= marksOf(svg)) : []) {
    const [x, y] = [box.left + across * box.width / 1000, box.top + down * box.height / 1000];
    const distance = Math.hypot(x - event.clientX, (y - event.clientY) / 3);
    if (!nearest || distance <= nearest[0]) nearest = [distance, x, y, text];
  }
  tip.hidden = !nearest;
  if (!nearest) return;
  const [, x, y, text] = nearest;
  tip.textContent = text;
  tip.style.left = "0";
  const room = document.documentElement.clientWidth - tip.offsetWidth - 4;
  const left = Math.max(4, Math.min(x - tip.offsetWidth / 2, room));
  tip.style.cssText = `left:${left + scrollX}px;top:${y + scrollY - tip.offsetHeight - 12}px;--x:${x - left}px`;
}
addEventListener("pointermove", point);
addEventListener("pointerdown", point);

// A figure as [sign, size], since a power such as 1e1000 is past what a number holds.
function figure(text) {
  if (/^\d{4}-\d\d-\d\d/.test(text)) return null;
  const found = text.replace(/[\s,$*+]/g, "").match(/^(-?)(\d+\.?\d*)(?:e(\d+)|([kMBT]))?/);
  if (!found) return null;
  const power = found[3] ?? (found[4] ? 3 * " kMBT".indexOf(found[4]) : 0);
  return +found[2] ? [found[1] ? -1 : 1, Math.log10(found[2]) + +power] : [0, 0];
}

for (const head of document.querySelectorAll(".sortable th")) {
  const sort = () => {
    const body = head.closest("table").tBodies[0];
    const was = head.ariaSort;
    const rises = was ? was == "descending" : head.classList.contains("name");
    for (const other of head.parentNode.cells) other.ariaSort = null;
    head.ariaSort = rises ? "ascending" : "descending";
    const rows = [...body.rows].map((row) => [row, row.cells[head.cellIndex].textContent]);
    rows.sort(([, a], [, b]) => {
      const [x, y] = [figure(a), figure(b)];
      if (!x != !y) return x ? -1 : 1;
      const order = x ? x[0] - y[0] || x[0] * (x[1] - y[1]) : a.localeCompare(b, "en", { numeric: true });
      return rises ? order : -order;
    });
    body.append(...rows.map(([row]) => row));
  };
  head.tabIndex = 0;
  head.addEventListener("click", sort);
  head.addEventListener("keydown", (event) => event.key == "Enter" && sort());
}
