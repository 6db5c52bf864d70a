"""The licences of all that a build packs."""

import platform
import re
import shutil
import sys
import sysconfig
from importlib.metadata import distributions
from pathlib import Path

_LICENCE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)


def write_licences(packed, folder):
    """`packed` holds the path of each file that went into the build. A package with no licence stops it."""
    packed = {Path(path) for path in packed}
    owners = {f"Python-{platform.python_version()}": _pythons()}
    for package in distributions():
        files = package.files or []
        # PyInstaller's own part is the program that starts Python.
        if package.name.lower() == "pyinstaller" or any(Path(file.locate()) in packed for file in files):
            found = [file for file in files if file.parts[0].endswith(".dist-info")]
            owners[f"{package.name}-{package.version}"] = [
                Path(file.locate()) for file in found if _LICENCE.search("/".join(file.parts[1:]))
            ]
    for owner, texts in owners.items():
        if not texts:
            sys.exit(f"{owner} would be packed, but it came with no licence file.")
        (folder / owner).mkdir(parents=True)
        for text in texts:
            target = folder / owner / text.name
            shutil.copy(
                text, target.with_name(f"{text.parent.name}-{text.name}") if target.exists() else target
            )


def _pythons():
    """That of python.org's Windows build also covers the libraries in it, such as OpenSSL."""
    places = (Path(sys.base_prefix), Path(sysconfig.get_path("stdlib")))
    return [path for place in places for path in place.glob("LICENSE*.txt")]
