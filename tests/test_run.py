"""`run.py`, in a folder with a Japanese name."""

import shutil
import subprocess
import sys
import venv
from pathlib import Path


def test_it_runs_from_a_japanese_folder_and_repairs_a_broken_venv(tmp_path):
    root = tmp_path / "安価 ツール"
    (root / "gm_assist").mkdir(parents=True)
    shutil.copy(Path(__file__).parent.parent / "run.py", root)
    (root / "pyproject.toml").write_bytes(b"[project]\ndependencies = []\noptional-dependencies = {}")
    (root / "gm_assist/__main__.py").write_bytes(b"import sys; print(*sys.argv[1:])")
    venv.create(root / ".venv")
    (root / ".venv/installed-program").write_bytes(b"")
    # Bytes that no code page reads, as cp932 cannot read a Japanese path in UTF-8.
    (next(root.glob(".venv/**/site-packages")) / "_editable_impl_gm_assist.pth").write_bytes(b"\x81\x00\xff")

    ran = subprocess.run([sys.executable, root / "run.py", "demo"], cwd=tmp_path, capture_output=True)

    assert (ran.returncode, ran.stdout.split()) == (0, [b"demo"]), ran.stderr
