// The editor's page: each change is saved as it is made, and the server's page is drawn over this one.

import { announce, inTurn, onceTypingPauses, page, post } from "../../static/forms.js";
import { listen, point, redraw, valueOf } from "./fields.js";

const sheet = document.getElementById("sheet");
const stale = document.getElementById("stale");
const state = () => document.getElementById("state").dataset;
const RETRY = 2000; // milliseconds
const unsaved = new Map(); // by field, what was typed
let [working, composing] = [false, false];

function tell(words) {
  if (words) document.getElementById("saved").textContent = words;
}

function withTyping(values) {
  const body = new FormData();
  const all = { version: state().version, at: state().place, ...Object.fromEntries(unsaved), ...values };
  for (const [name, value] of Object.entries(all)) body.set(name, value);
  return body;
}

async function exchange(values = {}) {
  const sent = new Map(unsaved);
  const answer = await post(sheet.dataset.url, withTyping(values));
  // Another tab has saved. What was typed meanwhile was meant for the old page, so that page stays.
  const foreign = !sent.size && !values.do && answer.version !== state().version;
  if (answer.stale || (!answer.error && foreign && (unsaved.size || composing))) stale.hidden = false;
  else if (answer.error) announce(answer.error);
  else return show(answer, sent, foreign || "do" in values || "at" in values);
  if (answer.offline && unsaved.size) onceTypingPauses(sheet, save, RETRY);
  tell(unsaved.size && sheet.dataset.unsaved);
}

function show(answer, sent, anew) {
  for (const [name, value] of sent) {
    if (anew || (unsaved.get(name) === value && !answer.refused.includes(name))) unsaved.delete(name);
  }
  const isFocused = (control) => control === document.activeElement && !control.options;
  redraw(sheet, answer.html, (control) => !anew && (unsaved.has(control.name) || isFocused(control)));
  stale.hidden = true;
  tell(unsaved.size && (answer.refused.length ? sheet.dataset.unsaved : sheet.dataset.saving));
  document.title = `${sheet.querySelector("h1").textContent} · gm-assist`;
  workOut();
  return answer;
}

const save = () => inTurn(exchange);

// The fields may take other names, so nothing can be typed until they have.
function move(values, then) {
  const focused = document.activeElement;
  sheet.inert = true;
  inTurn(async () => {
    if (unsaved.size && values.do === "undo") await exchange();
    const answer = await exchange(values);
    sheet.inert = false;
    focused.focus({ preventScroll: true });
    if (answer) then(answer);
  });
}

function typed(control) {
  unsaved.set(control.name, valueOf(control));
  tell(sheet.dataset.saving);
  onceTypingPauses(sheet, save, control.options || control.type === "checkbox" ? 0 : undefined);
}

function act(action) {
  move({ do: action }, (answer) => {
    history.replaceState(null, "", `?at=${state().place}`);
    if (/^(add|show|copy) /.test(action)) point(sheet, answer.focus);
  });
}

// One at a time, and outside the queue of edits.
async function workOut() {
  if (working || !("behind" in state())) return;
  working = true;
  const { error } = await post(`${sheet.dataset.url}/balance`, new FormData());
  inTurn(() => {
    working = false;
    return error ? announce(error) : exchange();
  });
}

async function aim(form) {
  const [button, note] = [form.querySelector("button"), form.querySelector("[role=status]")];
  button.setAttribute("aria-busy", "true");
  note.textContent = form.dataset.working;
  await save();
  const answer = await post(form.getAttribute("action"), new FormData(form));
  if (!answer.error) unsaved.set("dungeon.rules.check_rate", String(answer.check_rate));
  await save();
  note.textContent = answer.error ?? answer.said;
  button.removeAttribute("aria-busy");
}

listen(sheet, typed, act);
// The fields take typing before this script has loaded.
for (const control of sheet.querySelectorAll(".derived :is(input[autocomplete], textarea)")) {
  if (control.value !== control.defaultValue) typed(control);
}
for (const kind of ["compositionstart", "compositionend"]) {
  sheet.addEventListener(kind, () => (composing = kind === "compositionstart"));
}
sheet.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-at], a[data-leave]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const { at } = link.dataset;
  if (!at) return save().then(() => location.assign(link.href));
  const points = "point" in link.dataset;
  move({ at }, () => {
    history.pushState(null, "", `?at=${state().place}`);
    if (document.getElementById("part").getBoundingClientRect().top < 0) scrollTo(0, 0);
    if (points) point(sheet, at);
  });
});
sheet.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!event.target.querySelector("[aria-busy]")) aim(event.target);
});
document.getElementById("rows").addEventListener("opened", ({ target }) => {
  save().then(() => (target.querySelector("[name=version]").value = state().version));
});
stale.querySelector("button").addEventListener("click", () => {
  unsaved.clear();
  location.reload();
});
page.refresh = async () => {
  await exchange();
  document.querySelector("#rows [name=version]").value = state().version;
};
addEventListener("popstate", () => {
  const at = new URLSearchParams(location.search).get("at") ?? "dungeon";
  if (at !== state().place) move({ at }, () => {});
});
addEventListener("focus", save); // another tab, or a text editor, may have changed the file
addEventListener("beforeunload", (event) => {
  const failing = document.getElementById("saved").textContent === sheet.dataset.unsaved;
  if (unsaved.size && failing) event.preventDefault();
});
addEventListener("pagehide", () => unsaved.size && navigator.sendBeacon(sheet.dataset.url, withTyping({})));
workOut();
