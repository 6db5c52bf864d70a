"""Run gm-assist from this folder with nothing but Python, setting up `.venv` when that is needed.

python run.py COMMAND ...   any gm-assist command; with none, `serve`
python run.py test ...      the tests; further words go to pytest
python run.py bench ...     the benchmarks
"""

import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
DEVELOPMENT = {"test": ["pytest", "-n", "auto"], "bench": ["tests.bench"]}


def forget_editable_install():
    """Its .pth file names this folder in UTF-8, and Python 3.11 dies reading that as cp932."""
    for packages in (VENV / "Lib/site-packages", *VENV.glob("lib/python*/site-packages")):
        for path in packages.glob("*gm_assist*.pth"):
            path.unlink()


def install(extra):
    """Only the dependencies, again whenever they change. The program runs from where it is."""
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needed = project["dependencies"] + project["optional-dependencies"].get(extra, [])
    stamp, wanted = VENV / f"installed-{extra}", "\n".join(needed).encode()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting up, for a minute or so / 準備しています（1分ほど）", file=sys.stderr)
    if not list(Path(PYTHON).parent.glob("pip*")):
        venv.create(VENV, with_pip=True)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *needed]
    if subprocess.call(pip, stdout=sys.stderr):
        sys.exit("Set-up failed. Check the connection / 準備に失敗しました。接続を確認してください")
    stamp.write_bytes(wanted)


def main(command="serve", *arguments):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Python 3.11 or later is needed / Python 3.11 以降が必要です")
    tool = DEVELOPMENT.get(command)
    forget_editable_install()
    install("dev" if tool else "program")
    # Ctrl+C reaches the command too, which ends in its own time.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(
        [PYTHON, "-m", *(tool or ["gm_assist", command]), *arguments],
        cwd=tool and ROOT,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
    )


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
