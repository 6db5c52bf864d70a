"""The home's `scenarios` folder: ordinary scenario files, each known by its name without `.toml`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from gm_assist.messages import Message, UserError
from gm_assist.scenarios.files import read_scenario

SAVED = "scenarios"
_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)  # no file names, on Windows


class Saved(NamedTuple):
    name: str
    title: str
    game: str
    unreadable: Message | None = None


def _files(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("*.toml")) if path.is_file()}


def saved_scenarios(home_root: Path) -> list[Saved]:
    """Half-finished ones too: `build_game` says whether one can be played."""

    def described(name: str, path: Path) -> Saved:
        try:
            data = read_scenario(str(path))
        except UserError as error:
            return Saved(name, name, "", error.message)
        return Saved(name, str(data.get("title") or name), str(data.get("game", "dungeon")))

    return [described(name, path) for name, path in _files(home_root / SAVED).items()]


def saved_path(home_root: Path, name: str) -> Path:
    """Looked up among the folder's files, so that a name is never a path."""
    if not (path := _files(home_root / SAVED).get(name)):
        raise UserError("scenario.no_file", name=f"{name[:80]}.toml")
    return path


def read_saved(home_root: Path, name: str) -> dict[str, Any]:
    return read_scenario(str(saved_path(home_root, name)))


def free_path(folder: Path, title: str) -> Path:
    stem = re.sub(r"[^\w・-]+", "-", title)[:40].strip("-")
    stem = stem if stem and not _DEVICE.fullmatch(stem) else "dungeon"
    paths = (folder / (f"{stem}-{number}.toml" if number > 1 else f"{stem}.toml") for number in count(1))
    return next(path for path in paths if not path.exists())


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError("scenario.unwritable", name=str(path), cause=error.strerror) from None


def write_whole(path: Path, content: bytes) -> None:
    """A crash or a full disk leaves the file as it was."""
    with _writing(path):
        (partial := path.with_suffix(".partial")).write_bytes(content)
        partial.replace(path)


def discard(path: Path) -> None:
    with _writing(path):
        (trash := path.parent / "trash").mkdir(exist_ok=True)
        path.rename(free_path(trash, path.stem))
