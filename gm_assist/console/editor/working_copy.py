"""A running campaign's scenario as a file among the saved ones, for the editor to work on."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from flask import current_app

from gm_assist.campaign.doing.revising import current_scenario
from gm_assist.console.editor.documents import Document, holding, version_of
from gm_assist.console.web import home
from gm_assist.messages import UserError
from gm_assist.scenarios import saved

_MARK = "（進行中）"


def document_at(path: Path) -> Document:
    found: Document = current_app.extensions["documents"].setdefault(path, Document(path))
    return found


def _path(campaign: str) -> Path:
    return home().root / saved.SAVED / f"{campaign}{_MARK}.toml"


def campaign_of(file: str) -> str | None:
    return name if (name := file.removesuffix(_MARK)) != file and name in home().names() else None


def checked_out(campaign: str) -> str:
    """Its name. It is brought up to date only if all that it holds has since been revised."""
    with home().open(campaign).transaction() as tx:
        current, used = dict(current_scenario(tx)), tx.store.scenarios()
    home().folder(saved.SAVED)
    if not (path := _path(campaign)).exists():
        saved.write_whole(path, holding(b"", current, path.name))
    content, data = document_at(path).read()
    newest_first = used[::-1]
    if data in used and newest_first.index(data) > newest_first.index(current):
        saved.write_whole(path, holding(content, current, path.name))
    return path.stem


def keep_in_step(campaign: str, change: Callable[[dict[str, Any]], object]) -> None:
    """So that edits which are still on their way do not take back what was written meanwhile."""
    with suppress(UserError, LookupError, TypeError, AttributeError):  # no copy, or one that is half made
        document = document_at(_path(campaign))
        document.edit(version_of(document.read()[0]), change)
