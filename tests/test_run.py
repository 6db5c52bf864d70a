"""`run.py`, in a folder with a Japanese name. `.ci/wine` tries the file to double-click, and the build."""

import shutil
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parent.parent


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "安価 ツール"
    (root / "gm_assist").mkdir(parents=True)
    shutil.copy(CHECKOUT / "run.py", root)
    (root / "pyproject.toml").write_bytes(b"[project]\ndependencies = []\noptional-dependencies = {}")
    (root / "gm_assist/__main__.py").write_bytes(b"import sys; print(*sys.argv[1:])")
    return root


def run(root, *words):
    return subprocess.run([sys.executable, root / "run.py", *words], cwd=root.parent, capture_output=True)


def set_up(root):
    venv.create(root / ".venv")
    (root / ".venv/installed-program").write_bytes(b"")


def test_it_runs_from_a_japanese_folder_and_repairs_a_broken_venv(root):
    set_up(root)
    # Bytes that no code page reads, as cp932 cannot read a Japanese path in UTF-8.
    (next(root.glob(".venv/**/site-packages")) / "_editable_impl_gm_assist.pth").write_bytes(b"\x81\x00\xff")
    ran = run(root, "demo")
    assert (ran.returncode, ran.stdout.split()) == (0, [b"demo"]), ran.stderr


def test_a_venv_whose_python_is_gone_is_made_again_once_however_often_it_is_started(root):
    set_up(root)
    for python in root.glob(".venv/*/python*"):
        if not python.is_dir():
            python.unlink()
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(run, [root, root]))
    assert [(ran.returncode, ran.stdout.split()) for ran in runs] == [(0, [b"serve"])] * 2, runs
    assert sum(b"Setting up" in ran.stderr for ran in runs) == 1


def test_a_folder_that_cannot_be_set_up_is_named_with_no_traceback(root):
    (root / ".setup.lock").mkdir()  # root may write anywhere, so no permission would stop it
    ran = run(root)
    assert ran.returncode == 1 and b"Cannot set up" in ran.stderr and b"Traceback" not in ran.stderr


def test_the_batch_file_is_as_japanese_windows_reads_it():
    text = (CHECKOUT / "起動.bat").read_bytes().decode("cp932")
    assert "必要です" in text and text.count("\n") == text.count("\r\n")
