// A click on Satasupe's map looks from that cell, or lays the chosen brush there.
import { inTurn, page, post, showProblem } from "./forms.js";

let lastPlace;

// Each waits its turn, so none is lost while another is on its way.
function apply({ brush, place, reason }) {
  inTurn(async () => {
    const form = document.getElementById("layout");
    if (!form) return;
    if (brush) {
      const body = new FormData(form);
      for (const [name, value] of Object.entries({ brush, place, reason })) body.set(name, value);
      showProblem(form, await post(form.getAttribute("action"), body), false);
    } else {
      // Looking changes nothing, so it is only a part of the page's address.
      history.replaceState(null, "", `?${new URLSearchParams({ from: place })}`);
    }
    await page.refresh();
  });
}

const chosen = (form) => Object.fromEntries(new FormData(form));

// On the press: a release over a map that was redrawn meanwhile would make no click.
document.addEventListener("mousedown", (event) => {
  const cell = event.target.closest("[data-cell]");
  if (!cell || event.button) return;
  const choice = chosen(document.getElementById("layout"));
  const box = cell.getBoundingClientRect();
  const gaps = { 北: event.y - box.top, 東: box.right - event.x, 南: box.bottom - event.y, 西: event.x - box.left };
  const [nearest] = Object.keys(gaps).sort((a, b) => gaps[a] - gaps[b]);
  const place = cell.dataset.cell + (choice.brush.startsWith("edge:") ? nearest : "");
  // The second half of a double click would take away what the first put there.
  if (event.detail < 2 || place !== lastPlace) apply({ ...choice, place });
  lastPlace = place;
});

addEventListener(
  "submit",
  (event) => {
    if (event.target.id !== "layout") return;
    event.preventDefault();
    event.stopPropagation();
    apply(chosen(event.target));
  },
  { capture: true },
);

// After the GM's next move the map is seen from whoever acts next.
document.addEventListener("done", () => {
  if (new URLSearchParams(location.search).has("from")) history.replaceState(null, "", location.pathname);
});
