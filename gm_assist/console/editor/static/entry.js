// <entry-fields>: one new entry, inside any form. The server keeps nothing until that form is sent.

import { announce, inTurn, onceTypingPauses, post } from "../../static/forms.js";
import { listen, point, redraw } from "./fields.js";

customElements.define("entry-fields", class extends HTMLElement {
  #edits = 0;

  constructor() {
    super();
    listen(this, () => this.#typed(), (action) => this.#send(action));
  }

  connectedCallback() {
    this.closest("form").onreset = () => this.#restart();
    this.#restart();
  }

  #restart() {
    this.replaceChildren();
    this.#send();
  }

  #typed() {
    this.#edits++;
    onceTypingPauses(this, () => this.#send());
  }

  #send(action) {
    if (action) this.inert = true; // until the fields have their new names
    inTurn(async () => {
      const [body, edits] = [new FormData(), this.#edits];
      const start = Object.entries(JSON.parse(this.dataset.start)).map(([key, value]) => [`entry.${key}`, value]);
      for (const [name, value] of this.children.length ? new FormData(this.closest("form")) : start) {
        if (name.startsWith("entry.")) body.append(name, value);
      }
      if (action) body.set("do", action);
      const answer = await post(this.dataset.url, body);
      if (action) this.inert = false;
      if (answer.error) return announce(answer.error);
      if (!action && edits !== this.#edits) return;
      this.querySelectorAll(".problem").forEach((problem) => problem.remove());
      this.querySelectorAll("[aria-invalid]").forEach((control) => control.removeAttribute("aria-invalid"));
      redraw(this, answer.html, (control) => !action && control === document.activeElement);
      point(this, answer.focus);
    });
  }
});
