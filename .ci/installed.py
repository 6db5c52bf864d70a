"""Use each kind of file that the program must carry. `.ci/run` runs this beside the installed wheel.

It needs only Python, so that `.ci/windows.py` puts the checkout and the built folder to the same checks.
"""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from html import unescape
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT
from urllib.parse import urlencode, urljoin, urlsplit
from urllib.request import ProxyHandler, build_opener

ADDRESS = r"http://127\.0\.0\.1:\d+/"
WEB = build_opener(ProxyHandler({}))
# Only the dictionary knows how 酒場 is read.
THREAD = """\
1 ：GM：2026/01/10(土) 21:00:00.00 ID:aaaaaaaa
1.灯台 2.酒場 ↓1

2 ：名無しさん：2026/01/10(土) 21:00:09.00 ID:bbbbbbbb
さかばで
"""


class Program:
    def __init__(self, command, folder, work, **variables):
        self.command, self.folder, self.work = command, folder, work
        self.environment = os.environ | {"GM_ASSIST_HOME": str(work / "ホーム"), **variables}

    def start(self, *words, stdin=DEVNULL):
        encoding = "utf-8" if "--json" in words else "locale"
        options = {"cwd": self.folder, "env": self.environment, "stdout": PIPE, "stderr": STDOUT}
        return subprocess.Popen([*self.command, *words], stdin=stdin, encoding=encoding, **options)

    def run(self, *words):
        process = self.start(*words)
        said = process.communicate(timeout=900)[0]
        assert process.returncode == 0, (words, said[-3000:])
        return said

    @contextmanager
    def started(self, *words):
        process = self.start(*words, stdin=PIPE)
        try:
            yield process
        finally:
            if process.poll() is None and os.name == "nt":  # a batch file's children outlive it
                subprocess.run(["taskkill", "/f", "/t", "/pid", str(process.pid)], capture_output=True)
            process.kill()


def read_until(process, pattern):
    said = ""
    for line in process.stdout:
        said += line
        if found := re.search(pattern, line):
            return found[0]
    raise AssertionError(f"{pattern} never came:\n{said}")


def plays(program):
    for game in ("dungeon", "satasupe", "free"):
        out = program.work / f"保存 {game}"
        assert "成功" in program.run("demo", "--auto", "--seed", "1", "--game", game, "--out", out)
        program.run("audit", *out.iterdir(), "--html", out / "監査.html")
    mine, thread = program.work / "自作 迷宮.toml", program.work / "スレ.txt"
    program.run("init", mine)
    program.run("simulate", mine, "--runs", "1500", "--workers", "2", "--html", mine.with_suffix(".html"))
    thread.write_text(THREAD, encoding="cp932")
    assert json.loads(program.run("anchor", thread, "--after", "1", "--json"))["value"] == "酒場"
    print("Three demos play and pass their audits, a simulation runs, and the dictionary reads a reply.")


def press(url, path, **fields):
    """Gives the address that the console sends the browser to."""
    return urljoin(url, json.load(WEB.open(urljoin(url, path), urlencode(fields).encode())).get("go"))


def browse(url):
    """Loads all that `url` leads to on its own console, and gives the paths."""
    seen, waiting = set(), [url]
    while waiting:
        address = waiting.pop()
        if address not in seen:
            seen.add(address)
            page = WEB.open(address).read().decode(errors="replace")
            links = re.findall(r'(?:href=|src=|from |import )"(\.?/[^"#]*)', page)
            waiting += [urljoin(address, unescape(link)) for link in links]
    return {urlsplit(address).path for address in seen}


def shows_its_pages(program):
    with program.started("serve", "--port", "0", "--no-browser") as process:
        url = read_until(process, ADDRESS)
        paths = browse(press(url, "/scenarios/blank", title="試しの塔"))
        for scenario in ("free", "tutorial"):
            paths |= browse(press(url, "/rehearse", scenario=scenario))
        assert paths >= {"/settings", "/static/morph.js", "/c/demo/queue", "/c/demo/templates"}, paths
        press(url, "/quit")
        assert process.wait(60) == 0
    print(f"The console, its editor and both rehearsals load {len(paths)} pages and files, and it quits.")


if __name__ == "__main__":
    installed = Program([Path(sys.executable).with_name("gm-assist")], Path.cwd(), Path.cwd())
    plays(installed)
    shows_its_pages(installed)
