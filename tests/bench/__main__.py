"""Every speed target beside its figure, as a Markdown table. Name modules to run only those."""

import sys
from importlib import import_module

MODULES = ("reading", "finding", "replies", "growth", "playing", "summary", "simulating", "dice")

if __name__ == "__main__":
    sys.stdout.reconfigure(errors="replace")
    print("| work | figure | target | met |\n|---|---|---|---|")
    for name in sys.argv[1:] or MODULES:
        for *cells, met in import_module(f"tests.bench.{name}").measure():
            print("|", " | ".join([*cells, "yes" if met else "NO"]), "|", flush=True)
