"""Backups: a rolling one each turn beside the campaigns, and encrypted ones to keep elsewhere."""

import secrets
from contextlib import suppress
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.models import note
from gm_assist.campaign.store import create_private
from gm_assist.messages import UserError, message

LARGEST = 1024**3  # bytes
_MAGIC = b"gm-assist backup "
_HEADER = _MAGIC + b"1\n"
_SQLITE = b"SQLite format 3\0"
_SALT, _NONCE = 16, 12
_ROLLING = 5


def _cipher(passphrase: str, salt: bytes) -> AESGCM:
    return AESGCM(Scrypt(salt, 32, n=2**17, r=8, p=1).derive(passphrase.encode(errors="surrogatepass")))


def encrypt(store: bytes, passphrase: str) -> bytes:
    salt, nonce = secrets.token_bytes(_SALT), secrets.token_bytes(_NONCE)
    return _HEADER + salt + nonce + _cipher(passphrase, salt).encrypt(nonce, store, _HEADER)


def is_rolling(backup: bytes) -> bool:
    """A rolling backup is a plain copy of the store, and needs no passphrase."""
    return backup.startswith(_SQLITE)


def check_format(backup: bytes) -> None:
    if not backup.startswith(_HEADER):
        raise UserError("campaign.newer_backup" if backup.startswith(_MAGIC) else "campaign.not_a_backup")


def decrypt(backup: bytes, passphrase: str) -> bytes:
    check_format(backup)
    sealed = backup[len(_HEADER) :]
    try:
        return _cipher(passphrase, sealed[:_SALT]).decrypt(
            sealed[_SALT : _SALT + _NONCE], sealed[_SALT + _NONCE :], _HEADER
        )
    except (InvalidTag, ValueError):
        raise UserError("campaign.wrong_passphrase") from None


def write_private(path: Path, data: bytes) -> None:
    """Whole or not at all, so that a full disk never spoils the backup that was there."""
    partial = path.with_name(f"{path.name}.{secrets.token_hex(4)}.partial")
    try:
        create_private(partial, data)
        partial.replace(path)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        raise UserError("campaign.storage", path=path, cause=error.strerror) from error


def keep_rolling_backup(campaign: Campaign) -> None:
    """Once a turn is out, so that it never holds up a draft."""
    with campaign.desk() as desk:
        published = next(desk.store.entries("published"), None)
        if published is None or published.turn == desk.progress.backed_up:
            return
        desk.progress.backed_up, batch = published.turn, desk.progress.batch
    folder = campaign.store.path.parent.parent / "backups" / campaign.name
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        write_private(folder / f"{batch:05}-turn{published.turn}.sqlite", campaign.snapshot())
        for old in sorted(folder.glob("*.sqlite"), key=lambda path: path.stat().st_mtime_ns)[:-_ROLLING]:
            old.unlink()
    except (OSError, UserError):
        with campaign.desk() as desk:
            desk.progress.notice = note(message("campaign.backup_failed", path=folder))
