"""The saved dungeons as the editor opens them. A change names the version of the file that it was made to."""

import json
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from gm_assist.campaign.campaign import StaleError
from gm_assist.console.editor.balance import Balance
from gm_assist.messages import UserError
from gm_assist.scenarios import parse_scenarios
from gm_assist.scenarios.bundle import is_bundle
from gm_assist.scenarios.rewriting import rewritten
from gm_assist.scenarios.saved import write_whole
from gm_assist.scenarios.toml import parse_toml, read_bytes

_UNDOS = 50


class _Step(NamedTuple):
    before: bytes
    after: bytes
    fields: tuple[str, ...]  # that were typed in, if that was all


def version_of(content: bytes) -> str:
    return sha256(content).hexdigest()[:20]


def as_dungeon(data: dict[str, Any], name: str) -> dict[str, Any]:
    if data.get("game", "dungeon") != "dungeon" or (
        "areas" not in data and data.keys() & {"characters", "scenes"}
    ):
        raise UserError("editor.not_a_dungeon", name=name)
    return data


def holding(content: bytes, data: dict[str, Any], name: str) -> bytes:
    """The file with this data in it. One that could not be opened again is refused."""
    content = rewritten(b"" if is_bundle(content) else content, data)
    parse_toml(content, name)
    return content


@dataclass(slots=True)
class Document:
    path: Path
    balance: tuple[str, Balance] | None = None  # the last that was worked out, and of which figures
    _lock: threading.Lock = field(default_factory=threading.Lock)
    _steps: deque[_Step] = field(default_factory=lambda: deque(maxlen=_UNDOS))

    def read(self) -> tuple[bytes, dict[str, Any]]:
        with self._lock:  # Windows cannot replace a file that is being read
            return self._read()

    def _read(self, version: str | None = None) -> tuple[bytes, dict[str, Any]]:
        content = read_bytes(self.path)
        if version is not None and version != version_of(content):
            raise StaleError("editor.stale")
        if is_bundle(content):  # saving would drop its other scenarios
            raise UserError("editor.is_bundle", name=self.path.name)
        (data,) = parse_scenarios(content, self.path.name, lambda table: read_bytes(self.path.parent / table))
        return content, as_dungeon(data, self.path.name)

    def edit(
        self, version: str, change: Callable[[dict[str, Any]], object], fields: tuple[str, ...] = ()
    ) -> tuple[bytes, dict[str, Any]]:
        """Typing on in the same `fields` is one step to undo."""
        with self._lock:
            before, data = self._read(version)
            old = json.dumps(data)
            change(data)
            if json.dumps(data) == old:
                return before, data
            write_whole(self.path, after := holding(before, data, self.path.name))
            if fields and self.can_undo(before) and self._steps[-1].fields == fields:
                before = self._steps.pop().before
            self._steps.append(_Step(before, after, fields))
            return after, data

    def can_undo(self, content: bytes) -> bool:
        return bool(self._steps) and self._steps[-1].after == content

    def undo(self, version: str) -> tuple[bytes, dict[str, Any]]:
        with self._lock:
            if self.can_undo(self._read(version)[0]):
                write_whole(self.path, self._steps[-1].before)
                self._steps.pop()
            return self._read()
