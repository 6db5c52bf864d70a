// A sound, a notification and a mark in the title, when the GM is needed.

import { announce } from "./forms.js";

const sound = document.getElementById("sound");
const notify = document.getElementById("notify");
const title = document.title;
let audio;

function chime() {
  audio ??= new AudioContext();
  audio.resume();
  [660, 880].forEach((frequency, index) => {
    const start = audio.currentTime + index * 0.14;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, start + 0.4);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.4);
  });
}

export function mark(need) {
  document.title = need ? `● ${title}` : title;
}

export function call(need) {
  if (sound.checked) chime();
  if (notify.checked && !document.hasFocus()) {
    new Notification(title, { body: need, tag: location.pathname, renotify: true }).onclick = () => window.focus();
  }
}

sound.checked = localStorage.sound !== "false";
notify.checked = localStorage.notify === "true" && window.Notification?.permission === "granted";

sound.addEventListener("change", () => {
  localStorage.sound = sound.checked;
  if (sound.checked) chime();
});
notify.addEventListener("change", async () => {
  if (notify.checked && (await window.Notification?.requestPermission()) !== "granted") {
    notify.checked = false;
    announce(notify.dataset.refused);
  }
  localStorage.notify = notify.checked;
});
