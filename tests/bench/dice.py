"""A Satasupe check from its text, against npm's bcdice in the same run. Neither side caches a parse."""

import json
import random
import shutil
import subprocess
import tempfile
import time

from gm_assist.rules.dice import parse_roll

BASELINE = "bcdice@4.9.0"
CHECKS = [
    f"{rolls}R>={level}{terms}"
    for rolls in range(2, 9)
    for level in (5, 7, 9)
    for terms in ("", "[2]", "[,2,11]")
]
ROUNDS, WINDOWS, SECONDS = 4, 15, 0.05
TARGET = 10

SCRIPT = """
const [checks, windows, seconds] = JSON.parse(process.argv[1]);
new (require("bcdice").DynamicLoader)().dynamicLoad("Satasupe").then((game) => {
  const rate = (seconds) => {
    const start = performance.now();
    let done = 0;
    for (; performance.now() - start < seconds * 1000; done += checks.length)
      for (const check of checks) if (!game.eval(check)) throw new Error(check);
    return (done * 1000) / (performance.now() - start);
  };
  rate(1); // lets the JIT compiler warm up
  console.log(Math.max(...Array.from({ length: windows }, () => rate(seconds))));
});
"""


def check_from_text(text, chance=random.random):
    step, faces = parse_roll(text).roll(), None
    try:
        while True:
            step.send(faces)
            faces = int(chance() * 6) + 1, int(chance() * 6) + 1
    except StopIteration as stop:
        return stop.value


def our_rate():
    return max(window_rate() for _ in range(WINDOWS))


def window_rate():
    start, done = time.perf_counter(), 0
    while time.perf_counter() - start < SECONDS:
        for text in CHECKS:
            check_from_text(text)
        done += len(CHECKS)
    return done / (time.perf_counter() - start)


def their_rate(node, folder):
    command = [node, "-e", SCRIPT, json.dumps([CHECKS, WINDOWS, SECONDS])]
    return float(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)


def measure() -> list[tuple[str, str, str, bool]]:
    work, target = "Satasupe check from its text, no parse cache", f"{TARGET} times bcdice"
    npm, node = shutil.which("npm"), shutil.which("node")
    if not (npm and node):
        return [(work, f"{our_rate():,.0f}/s; baseline skipped, as npm is absent", target, False)]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [npm, "install", "--silent", "--ignore-scripts", "--prefix", folder, BASELINE], check=True
        )
        # In turns, and the best short window of each, so that a busy moment favours neither.
        rates = [(our_rate(), their_rate(node, folder)) for _ in range(ROUNDS)]
    ours, theirs = map(max, zip(*rates, strict=True))
    figure = f"{ours:,.0f}/s against {theirs:,.0f}/s for {BASELINE}: {ours / theirs:.1f} times"
    return [(work, figure, target, ours >= TARGET * theirs)]
