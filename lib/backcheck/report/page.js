"use strict";

// Filters the findings, and shows them a few at a time. Without it, all of them show.
const FIRST = 8;
const MORE = 40;
const form = document.getElementById("filters");

if (form) {
  const findings = [...document.getElementById("findings").children];
  const words = new Map(findings.map((item) => [item, item.textContent.toLowerCase()]));
  const tally = document.getElementById("tally");
  const more = document.getElementById("more");
  let limit = FIRST;

  const matches = (item) => {
    const chosen = (name) => ["", item.dataset[name]].includes(form.elements[name].value);
    const terms = form.elements.text.value.toLowerCase().split(/\s+/);
    return (
      ["check", "rule", "project"].every(chosen) &&
      terms.every((term) => words.get(item).includes(term))
    );
  };

  const count = (items) => items.reduce((sum, item) => sum + Number(item.dataset.count), 0);

  const update = () => {
    const matching = findings.filter(matches);
    const shown = new Set(matching.slice(0, limit));
    for (const item of findings) item.hidden = !shown.has(item);
    more.hidden = shown.size === matching.length;
    tally.textContent = matching.length
      ? `Showing ${count([...shown])} of ${count(matching)}.`
      : "No findings match.";
  };

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    limit = FIRST;
    update();
  });
  more.addEventListener("click", () => {
    limit += MORE;
    update();
  });
  form.hidden = false;
  update();
}
