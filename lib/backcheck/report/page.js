"use strict";

// Sorts the tables, and filters the findings. Without it, everything shows.
// The address holds the state, so that Back, a reload and a link all give the same view.
const FIRST = 8;
const MORE = 40;
const state = () => new URLSearchParams(location.hash.slice(1));
const views = [];
const render = () => views.forEach((view) => view(state()));

// A jump to another part of the page is a step that Back undoes. Typing and sorting are not.
function change(values, { jump = false } = {}) {
  const next = state();
  for (const [name, value] of Object.entries(values)) {
    if (value) next.set(name, value);
    else next.delete(name);
  }
  history[jump ? "pushState" : "replaceState"](null, "", `#${next}`);
  render();
}

function button(around, onClick) {
  const made = document.createElement("button");
  made.type = "button";
  made.append(...around.childNodes);
  made.addEventListener("click", onClick);
  around.append(made);
}

function sortable(table) {
  const key = `sort-${table.dataset.group}`;
  const heads = [...table.tHead.rows[0].cells];
  const rows = [...table.tBodies[0].rows];
  // Rates that rest on little come after the rest, and missing ones last, in either direction.
  const rank = (cell) => (cell.dataset.value === "" ? 2 : Number(cell.className === "small"));
  let applied = null;

  heads.forEach((head, column) =>
    button(head, () => {
      const first = column ? "descending" : "ascending";
      const other = column ? "ascending" : "descending";
      change({ [key]: `${column}-${head.getAttribute("aria-sort") === first ? other : first}` });
    }),
  );
  views.push((chosen) => {
    if (chosen.get(key) === applied) return;
    applied = chosen.get(key);
    const [column, direction] = (applied ?? "").split("-");
    const sign = direction === "descending" ? -1 : 1;
    const compare = (a, b) =>
      column === "0"
        ? sign * a.textContent.localeCompare(b.textContent, undefined, { numeric: true })
        : rank(a) - rank(b) || sign * (a.dataset.value - b.dataset.value);
    const sorted = [...rows];
    heads.forEach((head) => head.removeAttribute("aria-sort"));
    if (/^\d+$/.test(column) && heads[column]) {
      heads[column].setAttribute("aria-sort", direction);
      sorted.sort((a, b) => compare(a.cells[column], b.cells[column]));
    }
    table.tBodies[0].append(...sorted);
    table.parentElement.scrollTop = 0;
  });
}

function filterable(form) {
  const [list, tally, more, clear] = ["findings", "tally", "more", "clear"].map((id) =>
    document.getElementById(id),
  );
  const cards = [...list.children];
  const fields = [...form.elements].filter((field) => field.name);
  const menus = fields.filter((field) => field.options);
  const blank = Object.fromEntries([...fields.map((field) => [field.name, ""]), ["show", ""]]);
  const SEARCHED = ".context > *, blockquote, .evidence, pre";
  const words = new Map(
    cards.map((card) => [
      card,
      [...card.querySelectorAll(SEARCHED)].map((part) => part.textContent.toLowerCase()).join(" "),
    ]),
  );
  const shown = () => cards.filter((card) => !card.hidden && !card.classList.contains("later"));

  views.push((chosen) => {
    for (const field of fields) {
      const value = chosen.get(field.name) ?? "";
      if (field.value !== value) field.value = value;
    }
    for (const menu of menus) if (menu.selectedIndex < 0) menu.value = "";
    const terms = form.elements.text.value.toLowerCase().split(/\s+/);
    const limit = Math.max(Number(chosen.get("show")) || 0, FIRST);
    let matching = 0;
    for (const card of cards) {
      card.hidden = !(
        menus.every((menu) => ["", card.dataset[menu.name]].includes(menu.value)) &&
        terms.every((term) => words.get(card).includes(term))
      );
      card.classList.toggle("later", !card.hidden && ++matching > limit);
    }
    const active = fields.filter((field) => field.value);
    const filters = active.map((field) => `${field.name} ${field.value}`).join(", ");
    const total = active.length ? `${matching} of ${cards.length} match ${filters}.` : "";
    clear.disabled = !active.length;
    more.hidden = matching <= limit;
    tally.dataset.printed = total;
    tally.textContent = !matching
      ? "No findings match."
      : `Showing ${Math.min(limit, matching)} of ${matching}` +
        (active.length ? ` that match, out of ${cards.length}.` : ".");
  });

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => change({ ...blank, ...Object.fromEntries(new FormData(form)) }));
  clear.addEventListener("click", () => {
    change(blank);
    form.elements.text.focus();
  });
  more.addEventListener("click", () => {
    const before = shown().length;
    change({ show: before + MORE });
    const next = shown()[before];
    next.tabIndex = -1;
    next.focus();
  });
  // A row that has findings leads to them.
  for (const menu of menus) {
    const values = new Set([...menu.options].map((option) => option.value));
    for (const name of document.querySelectorAll(`[data-group="${menu.name}"] tbody th span`)) {
      if (!values.has(name.textContent)) continue;
      button(name, () => {
        change({ ...blank, [menu.name]: name.textContent }, { jump: true });
        menu.focus({ preventScroll: true });
        form.parentElement.scrollIntoView();
      });
    }
  }
  form.hidden = false;
}

document.querySelectorAll('table:not([data-group=""])').forEach(sortable);
document.querySelectorAll("#filters").forEach(filterable);
// Following the link would put its target in the address, in place of the filters.
document.getElementById("skip")?.addEventListener("click", (event) => {
  event.preventDefault();
  const findings = document.querySelector(event.target.hash);
  findings.focus({ preventScroll: true });
  findings.scrollIntoView();
});
addEventListener("pageshow", render);
addEventListener("hashchange", render);
render();
