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


def install(extra):
    """Again whenever the dependencies change or the folder moves."""
    stamp = VENV / f"installed{extra}"
    wanted = bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting up, for a minute or so / 準備しています（1分ほど）", file=sys.stderr)
    if not list(Path(PYTHON).parent.glob("pip*")):
        venv.create(VENV, with_pip=True)
    pip = [
        PYTHON,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--disable-pip-version-check",
        "--editable",
        f".{extra}",
    ]
    if subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
        sys.exit("Set-up failed. Check the connection / 準備に失敗しました。接続を確認してください")
    stamp.write_bytes(wanted)


def main(command="serve", *arguments):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Python 3.11 or later is needed / Python 3.11 以降が必要です")
    tool = DEVELOPMENT.get(command)
    install("[dev]" if tool else "")
    signal.signal(
        signal.SIGINT, lambda *_: None
    )  # Ctrl+C reaches the command too, which ends in its own time
    return subprocess.call([PYTHON, "-m", *(tool or ["gm_assist", command]), *arguments], cwd=tool and ROOT)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
