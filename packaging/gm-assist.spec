# PyInstaller's recipe for dist/gm-assist. `python run.py build` runs it.

import shutil
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files

sys.path.insert(0, SPECPATH)
from licences import write_licences

ROOT = Path(SPECPATH).parent


def files(folder):
    found = (path for path in (ROOT / folder).rglob("*") if path.is_file())
    return [path.relative_to(ROOT) for path in found if "__pycache__" not in path.parts]


# Commands, games, templates and catalogues are loaded by name, so the whole package goes in.
sources = [path for path in files("gm_assist") if path.suffix == ".py" and path.stem != "__main__"]
modules = [".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in sources]
data = [(path, path.parent) for path in files("gm_assist") if path.suffix != ".py"]
data += [(path, "gm_assist" / path.parent) for path in files("dungeons")]
data = [(str(ROOT / path), str(folder)) for path, folder in data]
for package in ("pygal", "sudachipy", "sudachidict_small"):
    data += collect_data_files(package)

analysis = Analysis(
    [str(ROOT / "packaging/start.py")],
    pathex=[str(ROOT)],
    hiddenimports=[*modules, "sudachidict_small"],  # SudachiPy imports its dictionary by name
    datas=data,
    excludes=["tkinter", "setuptools", "pkg_resources"],
    module_collection_mode={"pygal": "py"},  # under the LGPL, users must be able to replace it
)
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="gm-assist", upx=False)
built = Path(COLLECT(program, analysis.binaries, analysis.datas, name="gm-assist", upx=False).name)

packed = [*analysis.pure, *analysis.binaries, *analysis.datas]
write_licences([source for _, source, _ in packed if source], built / "licences")
for manual in ROOT.glob("README*.md"):
    shutil.copy(manual, built)
shutil.copytree(ROOT / "docs", built / "docs")
print(f"Built {built}")
