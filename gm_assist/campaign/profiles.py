"""What a pre-flight learnt of a board, kept for the campaigns that follow."""

from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel, TypeAdapter, ValidationError

from gm_assist.boards.address import Address
from gm_assist.campaign.storing.backup import write_private
from gm_assist.messages import UserError
from gm_assist.thread.trips import FAMILIES, LONG_KEY_BYTES, trip

if TYPE_CHECKING:
    from gm_assist.campaign.home import Home


class Profile(BaseModel):
    family: str | None  # None where no family gives the trip that appeared
    trip_length: int
    has_dice: bool
    encoding: str | None = None  # of posts, where it is not the protocol's usual one


_PROFILES = TypeAdapter(dict[str, Profile])


def _load(path: Path) -> dict[str, Profile]:
    try:
        return _PROFILES.validate_json(path.read_bytes()) if path.exists() else {}
    except ValidationError:
        raise UserError("campaign.bad_profiles", path=path) from None


def read_profile(home: "Home", address: Address) -> Profile | None:
    return _load(home.root / "boards.json").get(f"{address.root}/{address.board}")


def profile_for(home: "Home", address: Address) -> Profile:
    """Without a pre-flight, what the address suggests. No board is assumed to have dice."""
    family = address.family if address.speaks.has_trips else None
    length = len(trip("k" * LONG_KEY_BYTES, family)) if family else 0
    return read_profile(home, address) or Profile(
        family=family, trip_length=length, has_dice=address.speaks.has_dice
    )


def may_have_dice(home: "Home", address: Address) -> bool:
    """A board that cannot be read has no pre-flight, so there the GM's word is taken."""
    return profile_for(home, address).has_dice or not address.speaks.can_read


def family_of(key: str, shown: str | None, address: Address) -> str | None:
    """Several families hash a roll's key alike, so the host's own and its variants are tried first."""
    families = sorted(FAMILIES, key=lambda family: not family.startswith(address.family))
    return next((family for family in families if trip(key, family) == shown), None)


def save_profile(home: "Home", address: Address, profile: Profile) -> None:
    path = home.folder() / "boards.json"
    write_private(
        path, _PROFILES.dump_json(_load(path) | {f"{address.root}/{address.board}": profile}, indent=2)
    )
