// What derived fields do, wherever they are shown.

import { morphChildren, parse } from "../../static/morph.js";

const CONTROLS = "input:not([type=hidden]), select, textarea";
export const valueOf = (control) => (control.type === "checkbox" ? String(control.checked) : control.value);

// `typed` hears of a control's new value, and `act` of a button or a menu that changes the form's shape.
export function listen(root, typed, act) {
  const heard = (event) => {
    const { target } = event;
    if (event.isComposing || !target.closest(".derived")) return;
    if (!target.dataset.menu) return typed(target);
    if (target.value) act(target.value);
  };
  root.addEventListener("input", heard);
  root.addEventListener("compositionend", heard);
  root.addEventListener("keydown", (event) => {
    if (!event.target.dataset.menu || event.key !== "ArrowDown" || !event.target.showPicker) return;
    event.preventDefault(); // on a closed menu, the key would pick the first offer unseen
    event.target.showPicker();
  });
  root.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-do]");
    if (button) act(button.dataset.do);
  });
}

// Every control shows what the server has, except those that `isBusy` says the GM is still typing in.
export function redraw(root, html, isBusy) {
  const typing = new Map([...root.querySelectorAll(CONTROLS)].filter(isBusy).map((each) => [each, valueOf(each)]));
  morphChildren(root, parse(html).body);
  for (const control of root.querySelectorAll(CONTROLS)) {
    if (!control.closest(".derived")) continue;
    const given = control.options ? (control.querySelector("[selected]") ?? control.options[0]).value : control.defaultValue;
    const value = typing.get(control) ?? (control.type === "checkbox" ? String(control.defaultChecked) : given);
    if (control.type === "checkbox") control.checked = value === "true";
    else if (control.value !== value) control.value = value;
  }
}

// To the field of that name, or else the nearest that holds it.
export function point(root, name) {
  for (; name; name = name.split(".").slice(0, -1).join(".")) {
    const holder = root.querySelector(["field", "form"].map((kind) => `#${CSS.escape(`${name}:${kind}`)}`).join());
    const control = holder?.querySelector(CONTROLS);
    if (!control) continue;
    control.focus();
    if (control.matches("input")) control.select();
    return;
  }
}

let art;
document.addEventListener("click", ({ target }) => {
  if (target.dataset.art) art = target.closest(".field").querySelector("textarea");
});
document.addEventListener("click", (event) => {
  if (!event.target.matches("#art-shelf [data-insert]")) return;
  event.stopPropagation(); // the play page would put it in the draft
  event.target.closest("dialog").close();
  art.focus();
  art.select();
  document.execCommand("insertText", false, event.target.closest("figure").querySelector(".aa").textContent);
}, true);
