"""Finding and reading a scenario."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gm_assist.messages import UserError
from gm_assist.scenarios.settings import plain_data
from gm_assist.scenarios.toml import parse_toml, read_bytes

_PACKAGE = Path(__file__).parent.parent
# Inside the package in the wheel, and beside it in a checkout.
FOLDER = _PACKAGE / "dungeons" if (_PACKAGE / "dungeons").is_dir() else _PACKAGE.parent / "dungeons"
CSV_KEYS = {"party_csv": "party", "enemies_csv": "enemies"}


def bundled() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


def released() -> Iterator[dict[str, Any]]:
    """Every scenario that was ever bundled. Threads name one by its fingerprint, so none is ever dropped."""
    return (
        read_scenario(str(path)) for pattern in ("*.toml", "retired/*.toml") for path in FOLDER.glob(pattern)
    )


def locate(file_or_name: str) -> Path:
    """A bundled name wins over a file of that name, which can still be given as `./castle`."""
    if file_or_name in bundled():
        return FOLDER / f"{file_or_name}.toml"
    return Path(file_or_name)


def read_scenario(file_or_name: str) -> dict[str, Any]:
    """Plain data with any CSV rows merged in, so that a campaign can keep its own copy."""
    path = locate(file_or_name)
    try:
        content = read_bytes(path)
    except UserError as error:
        if error.message.key != "scenario.no_file":
            raise
        raise UserError("scenario.not_found", name=file_or_name, bundled=", ".join(bundled())) from None
    data = _parsed(content, file_or_name)
    for key, section in CSV_KEYS.items():
        if key in data:
            from gm_assist.scenarios.roster import read_roster

            listed, table = data.get(section, []), data.pop(key)
            if not (isinstance(table, str) and isinstance(listed, list)):
                raise UserError("scenario.bad_csv_key", name=file_or_name, key=key, section=section)
            data[section] = listed + read_roster(path.parent / table, section, data.get("stats"))
    return data


def parse_scenario(data: bytes, name: str) -> dict[str, Any]:
    """An upload, which may name no other file."""
    parsed = _parsed(data, name)
    for key in CSV_KEYS.keys() & parsed.keys():
        raise UserError("scenario.csv_in_upload", name=name, key=key)
    return parsed


def _parsed(content: bytes, name: str) -> dict[str, Any]:
    try:
        data: dict[str, Any] = plain_data(parse_toml(content, name))
    except RecursionError:
        raise UserError("scenario.too_deep", name=name) from None
    return data
