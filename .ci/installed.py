"""Use each kind of file that the wheel carries: scenarios, templates, scripts and catalogues."""

import subprocess
import sys
from pathlib import Path

from gm_assist.campaign.home import Home
from gm_assist.console import create_app


def run(*words):
    command = Path(sys.executable).with_name("gm-assist")
    subprocess.run([command, "--lang", "ja", *words], check=True, stdout=subprocess.DEVNULL)


for game in ("dungeon", "satasupe"):
    run("demo", "--auto", "--seed", "1", "--game", game, "--out", game)
    run("audit", *Path(game).iterdir(), "--html", f"{game}.html")
run("init", "mine.toml")
run("simulate", "mine.toml", "--runs", "20", "--html", "mine.html")
with Home(Path("home")) as home:
    browser = create_app(home).test_client()
    for path in ("/", "/static/play.js"):
        assert browser.get(path).status_code == 200, path
print("The installed wheel works.")
