// The draft's story boxes: saved as they are typed, fed from the shelf, and never lost.

import { inTurn, onceTypingPauses, page, post, showProblem } from "./forms.js";

const STORY = "textarea[data-save]";
const rescued = document.getElementById("rescued");
const RETRY = 1000; // milliseconds
const written = new Set();
const sent = new WeakMap(); // by box, its text as it was last approved or discarded
let lastUsed;

// Prose wraps. AA, known by its runs of spaces, scrolls sideways, and then needs room for the scroll bar.
function fit(box) {
  box.classList.toggle("wrapped", !/[ 　]{2}/.test(box.value));
  box.rows = box.value.split("\n").length;
  box.rows += Math.ceil((box.scrollHeight - box.clientHeight) / parseFloat(getComputedStyle(box).lineHeight));
}

function save(box) {
  inTurn(async () => {
    if (!box.isConnected) return;
    const answer = await post(box.dataset.save, new FormData(box.form));
    showProblem(box.form, answer.field ? answer : {});
    if (answer.offline) onceTypingPauses(box, () => save(box), RETRY);
    else await page.refresh();
  });
}

function edited(box) {
  written.add(box);
  fit(box);
  onceTypingPauses(box, () => save(box));
}

// After the page has changed. A story whose place has gone from the draft is offered back.
export function tend() {
  document.querySelectorAll(STORY).forEach(fit);
  for (const box of [...written].filter((box) => !box.isConnected)) {
    written.delete(box);
    if (!box.value.trim() || box.value === sent.get(box)) continue;
    const kept = rescued.querySelector("textarea");
    kept.value = (rescued.hidden ? "" : `${kept.value}\n\n`) + box.value;
    rescued.hidden = false;
  }
}

function insert(art) {
  const box = lastUsed?.isConnected ? lastUsed : document.querySelector(STORY);
  box.focus();
  const [before, after] = [box.value.slice(0, box.selectionStart), box.value.slice(box.selectionEnd)];
  const text = (/[^\n]$/.test(before) ? "\n" : "") + art + (after.startsWith("\n") ? "" : "\n");
  document.execCommand("insertText", false, text); // unlike setRangeText, it can be undone with Ctrl+Z
}

// The boxes take typing before this script has loaded.
[...document.querySelectorAll(STORY)].filter((box) => box.value !== box.defaultValue).forEach(edited);
document.addEventListener("input", ({ target }) => target.matches(STORY) && edited(target));
document.addEventListener("focusin", ({ target }) => {
  if (target.matches(STORY)) lastUsed = target;
});
document.addEventListener("done", ({ target, detail: body }) => {
  for (const box of written) {
    if (target.id === "draft") sent.set(box, body.get(box.name));
    if (target.id === "do-discard") sent.set(box, box.value);
  }
});
document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-insert]")) {
    target.closest("dialog").close();
    insert(target.closest("figure").querySelector(".aa").textContent);
  }
  if (target.matches("#rescued button")) rescued.hidden = true;
});
addEventListener("resize", tend);
addEventListener("pagehide", () => {
  const box = [...written].find((box) => box.isConnected && box.value !== box.defaultValue);
  if (box) navigator.sendBeacon(box.dataset.save, new FormData(box.form));
});
