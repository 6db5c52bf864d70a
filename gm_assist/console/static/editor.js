// The draft's editor: a plain text box over a backdrop that marks its lines, with each note beside its line.

import { showProblem } from "./forms.js";
import { Synced } from "./synced.js";

const byId = (id) => document.getElementById(id);
const holder = byId("draft-text");
const backdrop = holder.querySelector(".backdrop");
const NOTE_GAP = 4; // pixels

export const draft = new Synced(holder, paint);
new Synced(byId("private-notes"));

// The server's marks are for the text that it last saw. This gives each line's number there, if it has one.
function numbersThen(lines) {
  const old = draft.serverText.split("\n");
  const most = Math.min(old.length, lines.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === lines[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === lines.at(-1 - tail)) tail++;
  const shift = old.length - lines.length;
  return lines.map((_, at) => (at >= lines.length - tail ? at + 1 + shift : at <= head || !shift ? at + 1 : 0));
}

function paint() {
  const lines = draft.box.value.split("\n");
  const numbers = numbersThen(lines);
  const rows = lines.map((line) => Object.assign(document.createElement("div"), { textContent: line }));
  const rowOf = new Map(rows.map((row, at) => [numbers[at], row]));
  for (const [kind, first, last] of JSON.parse(holder.dataset.marks)) {
    for (let line = Math.max(first, 1); line <= last; line++) rowOf.get(line)?.classList.add(`is-${kind}`);
  }
  for (const [line, runs] of Map.groupBy(JSON.parse(holder.dataset.eaten), ([line]) => line)) {
    if (rowOf.has(line)) markSpaces(rowOf.get(line), runs);
  }
  backdrop.replaceChildren(...rows);
  // Prose wraps. AA, known by its runs of spaces, scrolls sideways.
  backdrop.parentElement.classList.toggle("wrapping", !/[ 　]{2}/.test(draft.box.value));
  byId("desk").classList.remove("crowded");
  const { scrollWidth, clientWidth } = holder.firstElementChild;
  byId("desk").classList.toggle("crowded", scrollWidth > clientWidth);
  byId("unsaved").hidden = !draft.isDirty;
  placeNotes(rowOf);
}

function markSpaces(row, runs) {
  const signs = [...row.textContent]; // the server counts code points
  let done = 0;
  row.replaceChildren();
  for (const [, start, stop] of runs) {
    const mark = Object.assign(document.createElement("mark"), { textContent: signs.slice(start, stop).join("") });
    row.append(signs.slice(done, start).join(""), mark);
    done = stop;
  }
  row.append(signs.slice(done).join(""));
}

function placeNotes(rowOf) {
  const list = byId("notes");
  let free = 0;
  for (const note of [...list.children].sort((a, b) => a.dataset.line - b.dataset.line)) {
    const top = Math.max(free, rowOf.get(Number(note.dataset.line))?.offsetTop ?? 0);
    note.style.top = `${top}px`;
    free = top + note.offsetHeight + NOTE_GAP;
  }
  list.style.setProperty("--height", `${free}px`);
}

// Typing at either end of a line that the record needs would break it, so it begins a line of its own.
function stepAside() {
  const { box } = draft;
  const { value, selectionStart: at, selectionEnd } = box;
  const number = value.slice(0, at).split("\n").length - 1;
  const row = backdrop.children[number];
  const isWhole = row?.matches(".is-record") && draft.serverText.split("\n").includes(row.textContent);
  if (!isWhole || at !== selectionEnd) return;
  if ((value[at] ?? "\n") === "\n") box.setRangeText("\n", at, at, "end");
  else if ((value[at - 1] ?? "\n") === "\n") box.setRangeText("\n", at, at, "start");
}
draft.box.addEventListener("compositionstart", stepAside);
draft.box.addEventListener("beforeinput", ({ inputType, data }) => {
  if (["insertText", "insertFromPaste"].includes(inputType) && data && !/^\n|\n$/.test(data)) stepAside();
});

function insert(art) {
  const { box } = draft;
  box.focus();
  const [before, after] = [box.value.slice(0, box.selectionStart), box.value.slice(box.selectionEnd)];
  const text = (/[^\n]$/.test(before) ? "\n" : "") + art + (after.startsWith("\n") ? "" : "\n");
  document.execCommand("insertText", false, text); // unlike setRangeText, it can be undone with Ctrl+Z
}

byId("draft").addEventListener("formdata", ({ formData }) => {
  formData.set("text", draft.box.value);
  formData.set("page", draft.page);
});
draft.box.addEventListener("input", () => showProblem(byId("draft"), {}));
document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-insert]")) return;
  target.closest("dialog").close();
  insert(target.dataset.insert || target.closest("figure").querySelector(".aa").textContent);
});
addEventListener("resize", paint);
paint();
