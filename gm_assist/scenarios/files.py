"""Finding and reading a scenario."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from gm_assist.messages import UserError
from gm_assist.scenarios.bundle import LARGEST_BUNDLE, is_bundle, read_bundle
from gm_assist.scenarios.settings import plain_data
from gm_assist.scenarios.toml import parse_toml, read_bytes, read_start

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
    """Of a bundle, the latest."""
    return read_scenarios(file_or_name)[-1]


def read_scenarios(file_or_name: str) -> list[dict[str, Any]]:
    """Plain data with any CSV rows merged in, so that a campaign can keep its own copy."""
    path = locate(file_or_name)
    try:
        content = read_start(path, LARGEST_BUNDLE + 1)
    except UserError as error:
        if error.message.key != "scenario.no_file":
            raise
        raise UserError("scenario.not_found", name=file_or_name, bundled=", ".join(bundled())) from None
    return parse_scenarios(content, file_or_name, lambda table: read_bytes(path.parent / table))


def parse_scenario(data: bytes, name: str) -> dict[str, Any]:
    """An upload, which may name no other file. Of a bundle, the latest."""
    return parse_scenarios(data, name)[-1]


def parse_scenarios(
    data: bytes, name: str, roster: Callable[[str], bytes] | None = None
) -> list[dict[str, Any]]:
    """A plain scenario is a list of one. `roster` gives a CSV file by the scenario's name for it."""
    if is_bundle(data):
        return read_bundle(data, name)
    parsed = plain_data(parse_toml(data, name))
    for key, section in CSV_KEYS.items():
        if key in parsed:
            from gm_assist.scenarios.rows import read_rows

            listed, table = parsed.get(section, []), parsed.pop(key)
            if not roster:
                raise UserError("scenario.csv_in_upload", name=name, key=key)
            if not (isinstance(table, str) and isinstance(listed, list)):
                raise UserError("scenario.bad_csv_key", name=name, key=key, section=section)
            parsed[section] = listed + read_rows(roster(table), table, section, parsed.get("stats"))
    return [parsed]
