// What a form has brought up is put in view: a report, or AA shrunk to fit its card.

const TALLEST = 260; // pixels
const SCALES = { least: 0.2, most: 0.8 };

function shrinkToFit(art) {
  art.style.zoom = 1;
  const scale = Math.min(art.clientWidth / (art.scrollWidth + 16), TALLEST / (18 * art.textContent.split("\n").length));
  art.style.zoom = Math.max(SCALES.least, Math.min(SCALES.most, scale));
}

document.addEventListener("shown", ({ target: form }) => {
  form.querySelectorAll(".gallery .aa").forEach(shrinkToFit);
  form.querySelector(".output:has(.report)")?.scrollIntoView();
  form.querySelector(".output > [data-point]")?.scrollIntoView({ block: "nearest" });
});
