"""Use the product as a GM on Japanese Windows does. `.ci/wine` runs this; it needs only Python.

python .ci/windows.py checkout   through the file to double-click
python .ci/windows.py built      from a folder built now, with no Python on PATH
"""

import locale
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from installed import ADDRESS, Program, plays, press, read_until, shows_its_pages

ROOT = Path(__file__).resolve().parent.parent
SYSTEM = str(Path(os.environ["SYSTEMROOT"], "system32"))
DOUBLE_CLICK = [os.environ["COMSPEC"], "/c", "起動.bat"]


def opens_the_console(program):
    browser, log = program.work / "browser.bat", program.work / "opened.txt"
    browser.write_text('@echo %1>>"%~dp0opened.txt"\n', encoding="ascii")
    program.environment["BROWSER"] = str(browser)

    def opened(count):
        deadline = time.monotonic() + 60
        while not log.exists() or len(found := log.read_text(encoding="ascii").split()) < count:
            assert time.monotonic() < deadline, "no browser was opened"
            time.sleep(0.2)
        return found

    with program.started() as first:
        url = read_until(first, ADDRESS)
        assert opened(1) == [url]
        assert "すでに起動" in program.run()
        assert opened(2) == [url, url]
        press(url, "/quit")
        assert first.wait(60) == 0
    print("A double click opens the console, a second opens the same one, and Quit closes the window.")


def stays(program, words):
    with program.started() as process:
        read_until(process, words)
        time.sleep(5)
        assert process.poll() is None, "the window would have closed"
        process.communicate("\n", timeout=60)
        assert process.returncode != 0


def keeps_an_error_on_screen(program):
    (program.work / "no folder").touch()
    program.environment["GM_ASSIST_HOME"] = str(program.work / "no folder" / "ホーム")
    stays(program, "no folder")
    print("An error stays on the screen.")


def checkout(work):
    stub = work / "store"  # as the Microsoft Store's: it exists, and fails
    stub.mkdir()
    (stub / "python.bat").write_text("@exit /b 9009\n", encoding="ascii")
    for path in (SYSTEM, f"{stub};{SYSTEM}"):
        stays(Program(DOUBLE_CLICK, ROOT, work, PATH=path), "ダウンロードして")
    shutil.copy(ROOT / DOUBLE_CLICK[-1], stub)
    stays(Program(DOUBLE_CLICK, stub, work, PATH=SYSTEM), "すべて展開")
    print("With no Python, or inside a ZIP file, it says in Japanese what to do.")
    return Program(DOUBLE_CLICK, ROOT, work)


def built(work):
    subprocess.run([sys.executable, ROOT / "run.py", "build"], check=True)
    folder = Path(shutil.move(ROOT / "dist/gm-assist", work / "配布 版"))
    owners = {path.parent.name.rpartition("-")[0].lower() for path in folder.glob("licences/*/*")}
    assert owners >= {"python", "pyinstaller", "flask", "lxml", "pygal", "sudachipy", "sudachidict-small"}, (
        owners
    )
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    print(f"The folder holds {size / 2**20:.0f} MB, and the licences of {len(owners)} packages.")
    return Program([folder / "gm-assist.exe"], folder, work, PATH=SYSTEM)


if __name__ == "__main__":
    assert locale.getencoding() == "cp932", locale.getencoding()
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory(" 安価", ignore_cleanup_errors=True) as scratch:
        tried = {"checkout": checkout, "built": built}[sys.argv[1]](Path(scratch))
        for check in (plays, shows_its_pages, opens_the_console, keeps_an_error_on_screen):
            check(tried)
