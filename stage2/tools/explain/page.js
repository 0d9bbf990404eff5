// Lights up every row that came from the line under the pointer, and switches tabs.
"use strict";

const source = document.getElementById("source");
const tabs = [...document.querySelectorAll("[role=tab]")];
const panels = [...document.querySelectorAll("[role=tabpanel]")];
const rowsByLine = new Map();
for (const row of document.querySelectorAll("[data-line]")) {
    if (!rowsByLine.has(row.dataset.line)) rowsByLine.set(row.dataset.line, []);
    rowsByLine.get(row.dataset.line).push(row);
}

let lit = [];
let isHeld = false;

// Scrolls a pane to its first lit row, unless one is in view.
function reveal(pane) {
    const rows = lit.filter((row) => pane.contains(row) && !row.closest("details:not([open])"));
    const inView = (row) => row.offsetTop >= pane.scrollTop && row.offsetTop < pane.scrollTop + pane.clientHeight;
    if (rows.length > 0 && !rows.some(inView)) pane.scrollTop = rows[0].offsetTop - pane.clientHeight / 3;
}

function light(row) {
    for (const old of lit) old.classList.remove("lit");
    lit = rowsByLine.get(row.dataset.line);
    for (const related of lit) related.classList.add("lit");
    reveal(source.contains(row) ? panels.find((panel) => !panel.hidden) : source);
}

document.addEventListener("mouseover", (event) => {
    const row = event.target.closest("[data-line]");
    if (row && !isHeld) light(row);
});

document.addEventListener("click", (event) => {
    const row = event.target.closest("[data-line]");
    if (row) {
        isHeld = !(isHeld && lit.includes(row));
        light(row);
    }
    const chosen = tabs.indexOf(event.target);
    if (chosen < 0) return;
    tabs.forEach((tab, index) => tab.setAttribute("aria-selected", index === chosen));
    panels.forEach((panel, index) => (panel.hidden = index !== chosen));
    reveal(panels[chosen]);
});
