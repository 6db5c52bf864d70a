"""What a pre-flight learnt of a board, kept for the campaigns that follow."""

from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from gm_assist.boards.address import Address
from gm_assist.campaign.backup import write_private
from gm_assist.campaign.home import Home
from gm_assist.messages import UserError


class Profile(BaseModel):
    family: str | None  # None where no family gives the trip that appeared
    trip_length: int
    has_dice: bool


_PROFILES = TypeAdapter(dict[str, Profile])


def _load(path: Path) -> dict[str, Profile]:
    try:
        return _PROFILES.validate_json(path.read_bytes()) if path.exists() else {}
    except ValidationError:
        raise UserError("campaign.bad_profiles", path=path) from None


def read_profile(home: Home, address: Address) -> Profile | None:
    return _load(home.root / "boards.json").get(f"{address.root}/{address.board}")


def save_profile(home: Home, address: Address, profile: Profile) -> None:
    path = home.folder() / "boards.json"
    write_private(
        path, _PROFILES.dump_json(_load(path) | {f"{address.root}/{address.board}": profile}, indent=2)
    )
