// A click on Satasupe's map looks from that cell, or lays the chosen brush there.

import { inTurn, page } from "./forms.js";

document.addEventListener("click", (event) => {
  const cell = event.target.closest("[data-cell]");
  if (!cell || event.detail > 1) return;
  const form = document.getElementById("layout");
  const box = cell.getBoundingClientRect();
  const gaps = { 北: event.y - box.top, 東: box.right - event.x, 南: box.bottom - event.y, 西: event.x - box.left };
  const [nearest] = Object.keys(gaps).sort((a, b) => gaps[a] - gaps[b]);
  form.elements.place.value = cell.dataset.cell + (form.elements.brush.value.startsWith("edge:") ? nearest : "");
  form.requestSubmit();
});

// Looking changes nothing, so it is only a part of the page's address.
addEventListener(
  "submit",
  (event) => {
    const { id, elements } = event.target;
    if (id !== "layout" || elements.brush.value) return;
    event.preventDefault();
    event.stopPropagation();
    history.replaceState(null, "", `?${new URLSearchParams({ from: elements.place.value })}`);
    inTurn(page.refresh);
  },
  { capture: true },
);

// After the GM's next move the map is seen from whoever acts next.
document.addEventListener("done", ({ target }) => {
  if (target.id !== "layout" && location.search) history.replaceState(null, "", location.pathname);
});
