"""The folder that holds a GM's campaigns."""

import re
import secrets
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from filelock import FileLock
from platformdirs import user_data_path

from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.config import Config, config_path, find_config
from gm_assist.campaign.storing.backup import create_private
from gm_assist.campaign.storing.models import Moving, Pace, Progress
from gm_assist.campaign.storing.store import Store
from gm_assist.campaign.templates import templates_path, unpack_templates
from gm_assist.messages import UserError

if TYPE_CHECKING:
    from gm_assist.boards.client import Client

# A file name that Windows accepts.
_NAME = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)$)\w[\w\- ・]{0,59}(?<! )", re.IGNORECASE)


class Home:
    def __init__(self, root: Path | None = None, config: Config | Path | None = None) -> None:
        self.root = root or user_data_path("gm-assist", appauthor=False)
        self.config = config if isinstance(config, Config) else find_config(config, self.root)
        self.config_path = (
            self.root / "config.toml" if isinstance(config, Config) else config_path(config, self.root)
        )
        self._open: dict[str, Campaign] = {}
        self._client: Client | None = None
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].store.close()
        if self._client:
            self._client.close()
            self._client = None

    def client(self) -> "Client":
        from gm_assist.boards.client import Client
        from gm_assist.campaign.profiles import profile_for

        with self._lock:
            self._client = self._client or Client(
                self.folder() / "cookies.txt", encoding_of=lambda address: profile_for(self, address).encoding
            )
            return self._client

    def faces(self) -> dict[str, str]:
        from gm_assist.campaign.shelf import faces

        return faces(self)

    def folder(self, name: str = "") -> Path:
        try:
            self.root.mkdir(0o700, parents=True, exist_ok=True)
            (self.root / name).mkdir(0o700, exist_ok=True)
        except OSError as error:
            raise UserError("campaign.storage", path=self.root, cause=error.strerror) from error
        return self.root / name

    def path(self, name: str) -> Path:
        if not _NAME.fullmatch(name):
            raise UserError("campaign.bad_name", name=name[:80])
        return self.root / "campaigns" / f"{name}.sqlite"

    def names(self) -> list[str]:
        return sorted(
            path.stem for path in self.root.glob("campaigns/*.sqlite") if _NAME.fullmatch(path.stem)
        )

    def open(self, name: str) -> Campaign:
        with self._lock:
            if name not in self._open:
                if not self.path(name).is_file():
                    raise UserError("campaign.missing", name=name)
                self._open[name] = Campaign(self.path(name), self)
            return self._open[name]

    def require_free(self, name: str) -> None:
        if self.path(name).exists():
            raise UserError("campaign.exists", name=name)

    @contextmanager
    def adding(self, name: str, data: bytes = b"") -> Iterator[Path]:
        """A store to fill, which gets its name only once it is whole."""
        partial = self.folder("campaigns") / f"{secrets.token_hex(8)}.partial"
        try:
            create_private(partial, data)
            yield partial
            with FileLock(self.root / "naming.lock"):
                self.require_free(name)
                partial.rename(self.path(name))
        except OSError as error:
            raise UserError("campaign.storage", path=self.root, cause=error.strerror) from error
        finally:
            with suppress(OSError):
                partial.unlink()

    def restore(self, name: str, store: bytes, next_thread: str | None = None) -> Campaign:
        """Never over a campaign. What was approved may be long out, so the thread is read first."""
        with self.adding(name, store) as path, closing(Store(path)) as restored, restored.transaction():
            progress = restored.load(Progress)
            for part in progress.draft.parts:
                part.become("seen" if part.state == "seen" else "draft")
            progress.become("unread")
            progress.pace, progress.polling.next, progress.draft.made_for = Pace(), 0, ""
            if next_thread:
                progress.moving = Moving(title=progress.places[-1].title, url=next_thread, by_choice=True)
            restored.save(progress)
            self.require_free(name)
            unpack_templates(restored, templates_path(self.root, name))
        return self.open(name)
