"""Backups: a rolling one each turn beside the campaigns, and encrypted ones to keep elsewhere."""

import os
import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from gm_assist.messages import UserError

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


def opened(backup: bytes, passphrase: Callable[[], str]) -> bytes:
    """The store in a backup of either kind. The passphrase is asked for only if it is needed."""
    if backup.startswith(_SQLITE):  # a rolling one
        return backup
    check_format(backup)
    return decrypt(backup, passphrase())


def create_private(path: Path, data: bytes = b"") -> None:
    """Raises FileExistsError rather than replace a file."""
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
        os.fsync(file.fileno())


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


def keep_rolling(folder: Path, name: str, store: bytes) -> None:
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        write_private(folder / f"{name}.sqlite", store)
        for old in sorted(folder.glob("*.sqlite"), key=lambda path: path.stat().st_mtime_ns)[:-_ROLLING]:
            old.unlink()
    except (OSError, UserError) as error:
        raise UserError("campaign.backup_failed", path=folder) from error
