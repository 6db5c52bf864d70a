// A text box that is saved as it is typed, while the server's copy may change too.
//
// `base` is the text that the box began from, and the server merges by it. The box takes the server's
// text only when it holds nothing unsaved, so typing is never overwritten.

import { inTurn, onceTypingPauses, page, post, showProblem } from "./forms.js";

const RETRY = 1000; // milliseconds

export class Synced {
  #adoptions = 0;
  #composing = false;
  #failed = false;

  // `holder` carries the server's side: data-url, data-text, data-page, and data-held while it takes no text.
  constructor(holder, changed = () => {}) {
    Object.assign(this, { holder, changed, box: holder.querySelector("textarea") });
    this.base = this.serverText;
    this.page = holder.dataset.page ?? "";
    this.box.addEventListener("input", () => this.#typed());
    this.box.addEventListener("compositionstart", () => (this.#composing = true));
    this.box.addEventListener("compositionend", () => {
      this.#composing = false;
      this.#typed();
    });
    document.addEventListener("redrawn", () => this.#follow());
    // Ahead of the form's own turn, so that every action sees the text that the GM saw.
    addEventListener("submit", () => this.#saveNow(), { capture: true });
    addEventListener("pagehide", () => this.isDirty && navigator.sendBeacon(holder.dataset.url, this.#body(this.box.value)));
    addEventListener("beforeunload", (event) => this.#failed && this.isDirty && event.preventDefault());
    if (this.isDirty) queueMicrotask(() => this.#typed()); // the box takes typing before this script has loaded
  }

  get serverText() {
    return JSON.parse(this.holder.dataset.text);
  }

  get isDirty() {
    return this.box.value !== this.base;
  }

  // The next post, begun while the last is on its way.
  get #isWaiting() {
    return "held" in this.holder.dataset && !this.base;
  }

  #body(text) {
    const body = new FormData();
    for (const [name, value] of Object.entries({ text, base: this.base, page: this.page })) body.set(name, value);
    return body;
  }

  #typed() {
    this.changed();
    this.#saveSoon();
  }

  #saveSoon(pause) {
    const job = async () => !this.#composing && (await this.#save(this.box.value)) && page.refresh();
    onceTypingPauses(this.box, () => inTurn(job), pause);
  }

  #saveNow() {
    const [text, adoptions] = [this.box.value, this.#adoptions];
    inTurn(() => adoptions === this.#adoptions && this.#save(text));
  }

  async #save(text) {
    if (text === this.base || this.#isWaiting) return false;
    const answer = await post(this.holder.dataset.url, this.#body(text));
    this.#failed = Boolean(answer.error);
    showProblem(this.holder, answer.offline ? {} : { ...answer, field: "text" });
    if (answer.offline) this.#saveSoon(RETRY);
    if (!answer.error) this.base = text;
    return !answer.error;
  }

  #follow() {
    if (this.isDirty || this.#composing) {
      if (!this.#failed) this.#saveSoon();
    } else if (this.base.trim() || this.serverText.trim()) {
      this.page = this.holder.dataset.page ?? "";
      if (this.serverText !== this.base) this.#adopt(this.serverText);
    }
    this.changed();
  }

  // Only the stretch that differs is replaced, so the cursor keeps its place in the rest.
  #adopt(text) {
    const old = this.box.value;
    const most = Math.min(old.length, text.length);
    let [head, tail] = [0, 0];
    while (head < most && old[head] === text[head]) head++;
    while (head + tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    const [start, end] = [this.box.selectionStart, this.box.selectionEnd];
    const before = old.slice(old.lastIndexOf("\n", start - 1) + 1, start);
    this.box.setRangeText(text.slice(head, text.length - tail), head, old.length - tail, "preserve");
    // Lines may have come in both above and below the one that is being typed.
    const found = before && start === end && start >= head && start <= old.length - tail ? text.indexOf(before, Math.max(0, head - before.length)) : -1;
    if (found >= 0) this.box.setSelectionRange(found + before.length, found + before.length);
    this.base = text;
    this.#adoptions++;
  }
}
