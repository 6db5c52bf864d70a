"""Run gm-assist from this folder with nothing but Python, setting up `.venv` when that is needed.

python run.py COMMAND ...   any gm-assist command; with none, `serve`
python run.py test ...      the tests; further words go to pytest
python run.py bench ...     the benchmarks
python run.py build ...     dist/gm-assist, a folder that needs no Python; further words go to PyInstaller
"""

import os
import signal
import sqlite3
import subprocess
import sys
import venv
from contextlib import closing
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TOOLS = {
    "test": ["pytest", "-n", "auto"],
    "bench": ["tests.bench"],
    "build": ["PyInstaller", "--noconfirm", "--log-level", "WARN", "packaging/gm-assist.spec"],
}
PACKER = "pyinstaller>=6.10"


def requirements(purpose):
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"] | {"build": [PACKER]}
    return project["dependencies"] + extras.get(purpose, [])


def forget_editable_install(folder):
    """Its .pth file names this folder in UTF-8, and Python 3.11 dies reading that as cp932."""
    for packages in (folder / "Lib/site-packages", *folder.glob("lib/python*/site-packages")):
        for path in packages.glob("*gm_assist*.pth"):
            path.unlink()


def starts(python):
    """An environment stops working when the Python that made it is removed."""
    try:
        return subprocess.run([python, "-I", "-S", "-c", ""], capture_output=True).returncode == 0
    except OSError:
        return False


def install(folder, python, needed):
    print("Setting up, for a minute or so / 準備しています（1分ほど）", file=sys.stderr)
    working = starts(python)
    if not (working and list(python.parent.glob("pip*"))):
        venv.create(folder, clear=not working, with_pip=True)
    pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *needed]
    if needed and subprocess.call(pip, stdout=sys.stderr):
        sys.exit("Set-up failed. Check the connection / 準備に失敗しました。接続を確認してください")


def prepared_python(purpose):
    """Only the dependencies are installed, again whenever they change. The program runs from where it is."""
    # A build has an environment to itself, or the developer's tools would be packed too.
    folder = ROOT / ("build/venv" if purpose == "build" else ".venv")
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    needed = requirements(purpose)
    stamp, wanted = folder / f"installed-{purpose}", "\n".join(needed).encode()

    def ready():
        return stamp.exists() and stamp.read_bytes() == wanted and starts(python)

    try:
        forget_editable_install(folder)
        if not ready():
            # A second double click waits its turn. SQLite's is the one portable lock that Python comes with.
            with closing(sqlite3.connect(ROOT / ".setup.lock", timeout=3600)) as lock:
                lock.execute("BEGIN EXCLUSIVE")
                if not ready():
                    install(folder, python, needed)
                    stamp.write_bytes(wanted)
    except (OSError, ValueError, sqlite3.Error, subprocess.CalledProcessError) as error:
        sys.exit(
            f"{error}\nCannot set up {folder}. Move gm-assist to a folder of your own, such as Documents\n"
            "準備ができません。gm-assist のフォルダーを「ドキュメント」など書き込める場所へ移してください"
        )
    return python


def main(command="serve", *arguments):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Python 3.11 or later is needed / Python 3.11 以降が必要です")
    tool = TOOLS.get(command)
    python = prepared_python("build" if command == "build" else "dev" if tool else "program")
    # Ctrl+C reaches the command too, which ends in its own time.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(
        [python, "-m", *(tool or ["gm_assist", command]), *arguments],
        cwd=tool and ROOT,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
    )


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
