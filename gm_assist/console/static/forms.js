// Sends forms without leaving the page, and puts each refusal beside its field.

import { morphChildren, parse } from "./morph.js";
import "./results.js";

const words = document.body.dataset;
const toast = document.getElementById("toast");
const TYPING_PAUSE = 250; // milliseconds

// One request at a time, so that an approval never overtakes the saving of its story.
let queue = Promise.resolve();
export const inTurn = (job) => (queue = queue.then(job).catch(console.error));

export const page = { refresh: async () => {} };

export function announce(text) {
  toast.hidden = !text;
  toast.firstElementChild.textContent = text ?? "";
}

export async function post(url, body) {
  const size = [...body.values()].reduce((sum, value) => sum + (value.size ?? value.length), 0);
  if (size > Number(words.largest)) return { error: words.tooLarge };
  for (const [field, file] of body) {
    // A browser will not read a file that was saved again after it was chosen.
    const readable = !file.name || (await file.slice(0, 1).arrayBuffer().then(() => true, () => false));
    if (!readable) return { error: words.fileChanged.replace("*", () => file.name), field };
  }
  try {
    return await (await fetch(url, { method: "POST", body })).json();
  } catch {
    return { error: words.offline, offline: true };
  }
}

export function showProblem(form, { error, field }, takeFocus) {
  form.querySelectorAll(".problem").forEach((problem) => problem.remove());
  for (const control of form.querySelectorAll("[aria-invalid]")) {
    control.removeAttribute("aria-invalid");
    control.removeAttribute("aria-describedby");
  }
  if (!error) return;
  const control = field && form.querySelector(`:is(input, select, textarea)[name="${CSS.escape(field)}"]`);
  const holder = control?.closest(".field") ?? (field || form.closest("dialog, [data-holds-problem]") ? form : null);
  if (!holder) return announce(error);
  const problem = document.createElement("p");
  Object.assign(problem, { className: "problem", id: `problem-${crypto.randomUUID()}`, role: "alert", textContent: error });
  holder.append(problem);
  holder.closest("details")?.setAttribute("open", "");
  control?.setAttribute("aria-invalid", "true");
  control?.setAttribute("aria-describedby", problem.id);
  if (takeFocus) control?.focus();
}

function show(form, answer, takeFocus) {
  const output = form.querySelector(".output");
  if (answer.html !== undefined) morphChildren(output, parse(answer.html).body);
  else if (output?.hasAttribute("data-own")) output.replaceChildren();
  showProblem(form, answer, takeFocus);
  if (answer.html !== undefined) form.dispatchEvent(new Event("shown", { bubbles: true }));
}

function preview(form) {
  inTurn(async () => show(form, await post(form.dataset.preview, new FormData(form)), false));
}

export const onceTypingPauses = (() => {
  const timers = new WeakMap();
  return (element, job, pause = TYPING_PAUSE) => {
    clearTimeout(timers.get(element));
    timers.set(element, setTimeout(job, pause));
  };
})();

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (form.getAttribute("method") !== "post") return;
  event.preventDefault();
  if (form.ariaBusy && !("repeats" in form.dataset)) return;
  const body = new FormData(form, submitter); // now, with the serial number that the GM is looking at
  for (const element of [form, submitter]) element?.setAttribute("aria-busy", "true");
  onceTypingPauses(form, () => {});
  announce(null);
  inTurn(async () => {
    const answer = await post(form.getAttribute("action"), body);
    if (answer.reload) return location.reload();
    if (answer.go && answer.go !== location.pathname) return location.assign(answer.go);
    show(form, answer, true);
    if (!answer.error && answer.html === undefined) {
      form.dispatchEvent(new CustomEvent("done", { bubbles: true, detail: body }));
      form.closest("dialog")?.close();
      if (form.closest("dialog") || form.matches(".one-line")) form.reset();
    }
    await page.refresh();
    for (const element of [form, submitter]) element?.removeAttribute("aria-busy");
  });
});

document.addEventListener("input", ({ target: { form } }) => {
  if (form?.dataset.preview && !form.dataset.on) onceTypingPauses(form, () => preview(form));
});
document.addEventListener("change", ({ target: { form, dataset } }) => {
  if (form?.dataset.on === "change" && !("aside" in dataset)) preview(form); // an aside changes no preview
});

export function fill(form, values) {
  for (const [name, value] of Object.entries(values)) {
    form.elements[name][typeof value === "boolean" ? "checked" : "value"] = value;
    form.elements[name].dispatchEvent(new Event("change", { bubbles: true }));
  }
}

function open(dialog, values) {
  dialog.showModal();
  for (const form of dialog.querySelectorAll("form[method=post]")) {
    showProblem(form, {});
    fill(form, values);
    if (form.hasAttribute("data-eager")) preview(form);
  }
  dialog.dispatchEvent(new Event("opened", { bubbles: true }));
}

async function copy(button) {
  const source = button.closest(".copyable, figure").querySelector("input, textarea, .aa");
  source.select?.();
  await navigator.clipboard.writeText(source.value ?? source.textContent);
  button.dataset.done = button.dataset.copy;
}

document.addEventListener("click", (event) => {
  // Choosing a refused file again, once it is mended, would otherwise count as no change.
  if (event.target.matches("[type=file][aria-invalid]")) event.target.value = "";
  const button = event.target.closest("button");
  if (!button) return;
  const { open: dialog, fill: values, copy: copied } = button.dataset;
  // The second click of a double click would land on whatever the first brought up.
  if (event.detail > 1 && button.form && button.type === "submit" && !("repeats" in button.form.dataset)) event.preventDefault();
  else if (dialog) open(document.getElementById(dialog), JSON.parse(values ?? "{}"));
  else if (values) fill(button.form, JSON.parse(values));
  else if (copied) copy(button);
  else if (toast.contains(button)) announce(null);
});

document.querySelectorAll("form[data-eager]:not(dialog *)").forEach(preview);
