// Brings an element up to date in place. A node that stays is never moved or rebuilt, so its focus,
// typing, scrolling and unfinished IME conversion all stay. The script's own nodes are marked data-own.

const SCRIPTED = new Set(["open", "aria-invalid", "aria-describedby", "aria-busy"]);

const CHOSEN = new Set(["checked", "selected"]);

const isOwn = (node) => node.hasAttribute?.("data-own");
const keyOf = (node) =>
  [node.nodeName, ...["id", "name", "action"].map((name) => node.getAttribute?.(name))].join() +
  (node.nodeName === "OPTION" ? node.value : "");

export function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (isOwn(old)) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (SCRIPTED.has(name) || value === old.getAttribute(name)) continue;
    if (CHOSEN.has(name) && old.closest("dialog[open]")) continue; // a new default would undo the GM's choice
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  morphChildren(old, fresh);
}

export function morphChildren(old, fresh) {
  const isText = (node) => node.nodeType === Node.TEXT_NODE;
  const wanted = new Set([...fresh.childNodes].map(keyOf));
  const skipProblems = (node) => (node?.classList?.contains("problem") ? skipProblems(node.nextSibling) : node);
  const dropUntil = (from, until) => {
    while (from !== until) {
      const next = skipProblems(from.nextSibling);
      from.remove();
      from = next;
    }
  };
  let at = skipProblems(old.firstChild);
  for (const node of [...fresh.childNodes]) {
    // Look past text and unwanted elements only: any other may yet be matched, and must not be dropped.
    let match = at;
    while (match && keyOf(match) !== keyOf(node) && !isText(node) && (isText(match) || !wanted.has(keyOf(match)))) {
      match = skipProblems(match.nextSibling);
    }
    if (match && keyOf(match) !== keyOf(node) && node.id) match = old.querySelector(`:scope > #${CSS.escape(node.id)}`);
    if (match && keyOf(match) === keyOf(node)) {
      dropUntil(at, match);
      morph(match, node);
      at = skipProblems(match.nextSibling);
    } else {
      old.insertBefore(node, at);
    }
  }
  dropUntil(at, null);
}

export const parse = (html) => new DOMParser().parseFromString(html, "text/html");
