// Keeps the play page up to date, and gives its next action a key.

import { call, mark } from "./alerts.js";
import { draft } from "./editor.js";
import "./map.js";
import { announce, fill, inTurn, showProblem } from "./forms.js";
import { redraw } from "./redraw.js";

const main = document.getElementById("main");
const RETRY = 1000; // milliseconds
const byId = (id) => document.getElementById(id);

function tick() {
  const [timer, polled] = [byId("timer"), byId("last-poll")];
  if (timer) {
    const seconds = Math.max(0, Math.floor(Date.now() / 1000 - timer.dataset.since));
    const [h, m, s] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
    timer.textContent = (h ? [h, m, s] : [m, s]).map((n, i) => String(n).padStart(i ? 2 : 1, "0")).join(":");
  }
  if (polled) {
    const at = new Date(polled.dataset.at * 1000);
    const today = at.toDateString() === new Date().toDateString();
    polled.textContent = at[today ? "toLocaleTimeString" : "toLocaleString"](document.documentElement.lang);
  }
}

function settle() {
  tick();
  mark(main.dataset.need);
}

document.addEventListener("redrawn", () => {
  // A refusal that a banner repeats, with its buttons, is said only there.
  const said = byId("toast").firstElementChild.textContent || byId("draft").querySelector(".problem")?.textContent;
  const banners = [...main.querySelectorAll("#notice p, #trouble p")].map((banner) => banner.textContent);
  if (said && banners.some((banner) => banner.includes(said) || said.includes(banner))) {
    forgetProblems();
    scrollTo(0, 0);
  }
  if (focused && !focused.isConnected) byId("now").focus({ preventScroll: true });
  settle();
});

let focused;
document.addEventListener("focusin", ({ target }) => (focused = target));

// A refusal is about the state that it met, so it goes when that does.
function forgetProblems() {
  announce(null);
  main.querySelectorAll("form:not(dialog *)").forEach((form) => showProblem(form, {}));
}
document.addEventListener("done", forgetProblems);

async function catchUp(stamp) {
  if (stamp === main.dataset.stamp) return;
  const { need, serial } = main.dataset;
  await redraw();
  const hasMovedOn = main.dataset.need !== need || main.dataset.serial !== serial;
  if (hasMovedOn) forgetProblems();
  if (hasMovedOn && main.dataset.need) call(main.dataset.need);
}

async function follow() {
  for (let lost = false; ; ) {
    try {
      const { stamp, lastPoll } = await (await fetch(`${main.dataset.pulse}?stamp=${main.dataset.stamp}`)).json();
      await new Promise((resolve, reject) => inTurn(() => catchUp(stamp).then(resolve, reject)));
      if (byId("last-poll")) byId("last-poll").dataset.at = lastPoll;
      if (lost) announce(null);
      lost = false;
    } catch {
      if (!lost) announce(document.body.dataset.offline);
      lost = true;
      await new Promise((resolve) => setTimeout(resolve, RETRY));
    }
  }
}

document.addEventListener("keydown", (event) => {
  // Left to the browser, Enter in the pace would press the form's first button, which is not the run's.
  if (event.key === "Enter" && event.target.name === "interval" && !event.isComposing) {
    event.preventDefault();
    return byId("start-run").click();
  }
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.isComposing) return;
  event.preventDefault();
  if (event.repeat) return;
  const { form } = event.target;
  if (event.target.matches("dialog *, #written *")) form?.requestSubmit();
  else if (document.querySelector("dialog[open]") || event.target.matches("#private-notes *")) return;
  else if (event.shiftKey) (byId("by-hand") ?? byId("approve"))?.click();
  else if (byId("approve") || byId("accept")) (byId("approve") ?? byId("accept")).click();
  // Typed so fast that the button has not come up yet.
  else if (event.target === draft.box && draft.box.value.trim() && !byId("run")) byId("draft").requestSubmit();
});

// A tool's work shows in the draft, which in a narrow window is far above the tools.
document.addEventListener("done", ({ target }) => {
  if (target.matches("dialog:not(#counter, #table, #set-value) *, #toolbox *, #draft")) requestAnimationFrame(() => scrollTo(0, 0));
});

// The override's value starts as the chosen field's, with its choices at hand.
function offerValue() {
  const form = byId("override").querySelector("form");
  const { value, choices } = form.elements.field.selectedOptions[0].dataset;
  fill(form, { value });
  form.querySelector(".choices").replaceChildren(
    ...JSON.parse(choices).map((choice) => {
      const button = Object.assign(document.createElement("button"), { type: "button", className: "small" });
      button.textContent = choice;
      button.dataset.fill = JSON.stringify({ value: choice });
      return button;
    }),
  );
}
byId("override").addEventListener("change", ({ target }) => target.name === "field" && offerValue());
byId("override").addEventListener("opened", () => byId("override").querySelector("[name=reason]").value || offerValue());

settle();
setInterval(tick, 1000);
follow();
