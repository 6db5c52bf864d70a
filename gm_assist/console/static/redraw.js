// Brings the page up to date in place, after each of its forms.

import { page } from "./forms.js";
import { morph, parse } from "./morph.js";

export async function redraw() {
  const response = await fetch(location.href);
  if (!response.ok) throw new Error(response.statusText);
  morph(document.getElementById("main"), parse(await response.text()).getElementById("main"));
  document.dispatchEvent(new Event("redrawn"));
}

page.refresh = () => redraw().catch(() => {}); // the form's own answer reports a console that has stopped
