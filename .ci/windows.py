"""Use the product as a GM on Japanese Windows does. `.ci/wine` runs this; it needs only Python.

python .ci/windows.py checkout   through the file to double-click
python .ci/windows.py built      from a folder built now, with no Python on PATH
"""

import locale
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

ROOT = Path(__file__).resolve().parent.parent
SYSTEM = str(Path(os.environ["SYSTEMROOT"], "system32"))
DOUBLE_CLICK = [os.environ["COMSPEC"], "/c", "起動.bat"]


class Program:
    def __init__(self, command, folder, work, path):
        self.command, self.folder, self.work = command, folder, work
        browser = work / "browser.bat"  # notes the address that it is given
        browser.write_text('@echo %1>>"%~dp0opened.txt"\n', encoding="ascii")
        self.environment = os.environ | {
            "GM_ASSIST_HOME": str(work / "ホーム"),
            "BROWSER": str(browser),
            "PATH": path,
        }

    def start(self, *words, stdin=DEVNULL):
        options = {"cwd": self.folder, "env": self.environment, "stdout": PIPE, "stderr": STDOUT}
        return subprocess.Popen([*self.command, *words], stdin=stdin, encoding="cp932", **options)

    def run(self, *words):
        process = self.start(*words)
        said = process.communicate(timeout=900)[0]
        assert process.returncode == 0, (words, said[-3000:])
        return said

    def opened(self, count):
        log, deadline = self.work / "opened.txt", time.monotonic() + 60
        while not log.exists() or len(found := log.read_text(encoding="ascii").split()) < count:
            assert time.monotonic() < deadline, "no browser was opened"
            time.sleep(0.2)
        return found


def read_until(process, pattern):
    said = ""
    for line in process.stdout:
        said += line
        if found := re.search(pattern, line):
            return found[0]
    raise AssertionError(f"{pattern} never came:\n{said}")


def end(process):
    if process.poll() is None:
        subprocess.run(["taskkill", "/f", "/t", "/pid", str(process.pid)], capture_output=True)
        process.kill()


def plays(program):
    for game in ("dungeon", "satasupe"):
        out = program.work / f"保存 {game}"
        assert "成功" in program.run("demo", "--auto", "--seed", "1", "--game", game, "--out", out)
        program.run("audit", *out.iterdir(), "--html", out / "監査.html")
    mine = program.work / "自作 迷宮.toml"
    program.run("init", mine)
    program.run("simulate", mine, "--runs", "1500", "--workers", "2", "--html", mine.with_suffix(".html"))
    print("The demos play and pass their audits, and a simulation runs in two processes.")


@contextmanager
def started(program):
    process = program.start(stdin=PIPE)
    try:
        yield process
    finally:
        end(process)


def opens_the_console(program):
    with started(program) as first:
        url, web = read_until(first, r"http://127\.0\.0\.1:\d+/"), build_opener(ProxyHandler({}))
        links = set(re.findall(r'(?:href|src)="(/[^"]*)"', web.open(url).read().decode()))
        assert len(links) > 3, links
        for link in links:
            assert web.open(urljoin(url, link)).read(), link
        assert program.opened(1) == [url]
        assert "すでに起動" in program.run()
        assert program.opened(2) == [url, url]
    print("A double click opens the console, and a second opens the same one.")


def stays(program, words):
    with started(program) as process:
        read_until(process, words)
        time.sleep(5)
        assert process.poll() is None, "the window would have closed"
        process.communicate("\n", timeout=60)
        assert process.returncode != 0


def keeps_an_error_on_screen(program):
    program.environment["GM_ASSIST_HOME"] = str(program.work / "browser.bat" / "ホーム")  # inside a file
    stays(program, "browser.bat")
    print("An error stays on the screen.")


def checkout(work):
    stub = work / "store"  # as the Microsoft Store's: it exists, and fails
    stub.mkdir()
    (stub / "python.bat").write_text("@exit /b 9009\n", encoding="ascii")
    for path in (SYSTEM, f"{stub};{SYSTEM}"):
        stays(Program(DOUBLE_CLICK, ROOT, work, path), "ダウンロードして")
    shutil.copy(ROOT / DOUBLE_CLICK[-1], stub)
    stays(Program(DOUBLE_CLICK, stub, work, SYSTEM), "すべて展開")
    print("With no Python, or inside a ZIP file, it says in Japanese what to do.")
    return Program(DOUBLE_CLICK, ROOT, work, os.environ["PATH"])


def built(work):
    subprocess.run([sys.executable, ROOT / "run.py", "build"], check=True)
    folder = Path(shutil.move(ROOT / "dist/gm-assist", work / "配布 版"))
    owners = {path.parent.name.rpartition("-")[0].lower() for path in folder.glob("licences/*/*")}
    assert owners >= {"python", "pyinstaller", "flask", "lxml", "cryptography", "pygal"}, owners
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    print(f"The folder holds {size / 2**20:.0f} MB, and the licences of {len(owners)} packages.")
    return Program([folder / "gm-assist.exe"], folder, work, SYSTEM)


if __name__ == "__main__":
    assert locale.getencoding() == "cp932", locale.getencoding()
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory(" 安価", ignore_cleanup_errors=True) as scratch:
        tried = {"checkout": checkout, "built": built}[sys.argv[1]](Path(scratch))
        for check in (plays, opens_the_console, keeps_an_error_on_screen):
            check(tried)
