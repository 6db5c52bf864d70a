"""config.toml."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from gm_assist.campaign.storing.backup import write_private
from gm_assist.rules.play import PlayRules
from gm_assist.rules.written import Written
from gm_assist.scenarios.problems import validated
from gm_assist.scenarios.toml import parse_toml, read_bytes, read_toml

_HERE = Path("config.toml")


class Gm(Written):
    # A second # would make the roll's key part of another, and no board's name field is long.
    name: str = Field(default="GM", pattern=r"^[^#＃\r\n]*$", max_length=20)
    trip_key: str = Field(default="", pattern=r"^[^\r\n]*$", max_length=40)
    mail: str = Field(default="sage", pattern=r"^[^\r\n]*$", max_length=64)
    split: bool = False

    @property
    def own_key(self) -> str:
        return self.trip_key.removeprefix("#")

    @property
    def signed_name(self) -> str:
        return f"{self.name}#{self.own_key}" if self.own_key else self.name


class Board(Written):
    post_interval: float = Field(default=10, ge=0, le=3600)
    poll_interval: float = Field(default=5, ge=0.1, le=3600)
    idle_interval: float = Field(default=60, ge=1, le=86400)
    # For a board that states its limits wrongly, or not at all.
    limits: dict[Literal["body", "lines", "line_width", "posts"], Annotated[int, Field(ge=10)]] = Field(
        default={}
    )


class Console(Written):
    language: Literal["auto", "ja", "en"] = "auto"
    port: int = Field(default=8765, ge=0, le=65535)


class Config(Written):
    gm: Gm = Gm()
    board: Board = Board()
    console: Console = Console()
    play: PlayRules = PlayRules()


def read_config(path: Path) -> Config:
    return validated(Config, read_toml(path), path.name)


def config_path(given: Path | None, home: Path) -> Path:
    """Where settings are kept. A checkout's sample, while it holds only defaults, is no place for a key."""
    if given:
        return given
    is_edited = _HERE.is_file() and read_config(_HERE).model_dump() != Config().model_dump()
    return _HERE if is_edited else home / "config.toml"


def find_config(given: Path | None, home: Path) -> Config:
    path = given or next(filter(Path.is_file, (config_path(None, home), _HERE)), None)
    return read_config(path) if path else Config()


def save_config(path: Path, changes: Mapping[str, Mapping[str, object]]) -> None:
    """The file keeps its comments, and every setting that is not named."""
    from gm_assist.scenarios.rewriting import rewritten

    content = read_bytes(path) if path.is_file() else b""
    data = parse_toml(content, str(path))
    validated(Config, data, str(path))
    data |= {table: {**data.get(table, {}), **values} for table, values in changes.items()}
    write_private(path, rewritten(content, data))
