// Keeps the play page up to date, and gives its next action a key.

import { call, mark } from "./alerts.js";
import { tend } from "./editor.js";
import "./map.js";
import { announce, fill, inTurn, page } from "./forms.js";
import { morph, parse } from "./morph.js";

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
  tend();
  mark(main.dataset.need);
}

async function refresh() {
  const response = await fetch(location.href);
  const fresh = parse(await response.text());
  if (!response.ok) throw new Error(fresh.querySelector("main p").textContent);
  const focused = document.activeElement;
  morph(main, fresh.getElementById("main"));
  if (!focused.isConnected) byId("now").focus({ preventScroll: true });
  const said = byId("toast").firstElementChild.textContent;
  if (said && [byId("notice"), byId("trouble")].some((banner) => banner?.textContent.includes(said))) announce(null);
  settle();
}
page.refresh = () => refresh().catch(() => {}); // the pulse reports a console that has stopped

async function catchUp(stamp) {
  if (stamp === main.dataset.stamp) return;
  const { need, revision } = main.dataset;
  await refresh();
  if (main.dataset.need && (main.dataset.need !== need || main.dataset.revision !== revision)) call(main.dataset.need);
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
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.isComposing) return;
  event.preventDefault();
  if (event.repeat) return;
  const { form } = event.target;
  if (event.target.matches("dialog *, #written *")) form?.requestSubmit();
  else if (!document.querySelector("dialog[open]")) (event.shiftKey ? byId("by-hand") : (byId("approve") ?? byId("accept")))?.click();
});

// A tool's work shows in the draft, which in a narrow window is far above the tools.
document.addEventListener("done", ({ target }) => {
  if (target.matches("dialog *, #toolbox *, #draft")) requestAnimationFrame(() => scrollTo(0, 0));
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
