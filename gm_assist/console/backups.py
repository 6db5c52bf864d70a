"""A campaign's backup as a file to keep, and a campaign brought back from one."""

from contextlib import suppress
from datetime import datetime
from io import BytesIO
from pathlib import Path, PureWindowsPath

from flask import Blueprint, Response, abort, current_app, render_template, request, send_file, url_for

from gm_assist.boards.address import parse_address
from gm_assist.boards.errors import BoardError
from gm_assist.campaign.creating import playing_on
from gm_assist.campaign.reading.fetching import read_thread
from gm_assist.campaign.storing import backup
from gm_assist.console.setup import free_name
from gm_assist.console.web import Answer, FieldError, beside, home, shown, t, typed, uploads
from gm_assist.messages import UserError, message

pages = Blueprint("backups", __name__)
pages.record_once(lambda setup: setup.app.extensions.update(backups={}))


def _passphrase(field: str = "passphrase") -> str:
    """Exactly as typed, as the command takes it."""
    if not (text := request.form.get(field, "")):
        raise FieldError(field, message("backup.passphrase_needed"))
    return text


@pages.get("/c/<name>/backup")
def page(name: str) -> str:
    return render_template("backup.html", name=home().open(name).name, folder=home().root / "backups" / name)


@pages.post("/c/<name>/backup")
def make(name: str) -> Answer:
    if _passphrase() != _passphrase("again"):
        raise FieldError("again", message("backup.differs"))
    current_app.extensions["backups"][name] = backup.encrypt(home().open(name).snapshot(), _passphrase())
    return shown("backup_made.html", name=name)


@pages.get("/c/<name>/backup/file")
def download(name: str) -> Response:
    made = BytesIO(current_app.extensions["backups"].get(name) or abort(404))
    return send_file(made, "application/octet-stream", True, f"{name}.{_local():%Y%m%d-%H%M}.backup")


def _local(path: Path | None = None) -> datetime:
    return (datetime.fromtimestamp(path.stat().st_mtime) if path else datetime.now()).astimezone()


def _automatic() -> dict[str, Path]:
    """Newest first. A form names one by its key, and never by a path."""
    paths = sorted(home().root.glob("backups/*/*.sqlite"), key=_local, reverse=True)
    return {f"{path.parent.name}/{path.stem}": path for path in paths}


@pages.get("/restore")
def restoring() -> str:
    def label(path: Path) -> str:
        turn, when = path.stem.rpartition("turn")[2], f"{_local(path):%Y/%m/%d %H:%M}"
        return t("restore.automatic_one", name=path.parent.name, turn=turn, when=when)

    automatic, of = _automatic(), request.args.get("campaign")
    chosen = next((key for key, path in automatic.items() if path.parent.name == of), "")
    return render_template(
        "restore.html", automatic={k: label(p) for k, p in automatic.items()}, chosen=chosen
    )


def _chosen() -> tuple[str, bytes]:
    """The name that it was saved under, and its bytes."""
    if not typed("automatic"):
        for file, data in uploads("file"):
            return PureWindowsPath(file).name.partition(".")[0], data
        raise UserError("setup.file_needed")
    with suppress(KeyError, OSError):
        path = _automatic()[typed("automatic")]
        return path.parent.name, path.read_bytes()
    raise FieldError("automatic", message("restore.gone"))


@pages.post("/restore")
def restore() -> Answer:
    with beside("url"):
        url = typed("url") and parse_address(typed("url")).url
    source = "automatic" if typed("automatic") else "file"
    with beside(source, wrong_passphrase="passphrase", exists="name", bad_name="name"):
        called, data = _chosen()
        home().require_free(name := typed("name") or free_name(called))
        campaign = home().restore(name, backup.opened(data, _passphrase), url)
    with suppress(BoardError):  # the play page says so, and offers a paste
        read_thread(campaign)
    with campaign.transaction() as tx:
        place = tx.place.url
    others = [other for other in playing_on(home(), place) if other != name]
    with campaign.transaction() as tx:
        for other in others:
            tx.tell(message("campaign.same_thread", name=other))
    return {"go": url_for("play.page", name=name)}
