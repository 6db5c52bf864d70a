"""The list of the GM's scenarios, and the editor's routes."""

import unicodedata
from io import BytesIO
from typing import Any

from flask import Blueprint, Response, abort, render_template, request, send_file, url_for

from gm_assist.campaign.campaign import StaleError
from gm_assist.console.choosing import SAVED_ONE, bundled_titles, campaign_scenario, one_upload
from gm_assist.console.editor import balance, words
from gm_assist.console.editor.changes import Sheet
from gm_assist.console.editor.documents import Document
from gm_assist.console.editor.entry import entry_form
from gm_assist.console.editor.faults import faults
from gm_assist.console.editor.fresh import blank_dungeon
from gm_assist.console.editor.importing import add_rows, imported
from gm_assist.console.editor.page import Page
from gm_assist.console.editor.working_copy import campaign_of, document_at
from gm_assist.console.web import Answer, beside, home, say, t, typed, uploads
from gm_assist.messages import UserError
from gm_assist.scenarios import saved, saved_scenarios
from gm_assist.scenarios.files import CSV_KEYS, locate
from gm_assist.scenarios.toml import read_bytes

pages = Blueprint(
    "editor", __name__, url_prefix="/scenarios", template_folder="templates", static_folder="static"
)
pages.record_once(lambda setup: setup.app.extensions.update(documents={}))
pages.context_processor(lambda: {"saved_one": SAVED_ONE, "campaign_of": campaign_of})


def _document(name: str) -> Document:
    return document_at(saved.saved_path(home().root, name))


def _keep(title: str, content: bytes, at: str | None = None) -> Answer:
    saved.write_whole(path := saved.free_path(home().folder(saved.SAVED), title), content)
    return {"go": url_for("editor.page", name=path.stem, at=at)}


def _shown(page: Page, **more: object) -> dict[str, object]:
    return {"html": render_template("editor/sheet.html", page=page), "version": page.version, **more}


@pages.get("")
def library() -> str:
    return render_template(
        "editor/library.html",
        saved=saved_scenarios(home().root),
        bundled=bundled_titles("dungeon"),
        folder=home().root / saved.SAVED,
    )


@pages.post("/blank")
def from_nothing() -> Answer:
    title = typed("title")[:200] or "名もなきダンジョン"
    return _keep(title, blank_dungeon(title), "dungeon.party")


@pages.post("/copy")
def from_bundled() -> Answer:
    title = bundled_titles("dungeon").get(typed("scenario")) or abort(400)
    return _keep(title, read_bytes(locate(typed("scenario"))))


@pages.post("/upload")
def from_files() -> Answer:
    with beside("files"):
        return _keep(*imported(one_upload("files")))


@pages.post("/discard")
def discard() -> dict[str, bool]:
    saved.discard(saved.saved_path(home().root, typed("name")))
    return {"reload": True}


@pages.get("/edit/<name>")
def page(name: str) -> str:
    document = _document(name)
    opened = Page(document, *document.read(), request.args.get("at", ""))
    return render_template("editor/page.html", page=opened)


@pages.get("/edit/<name>/file")
def download(name: str) -> Response:
    path = saved.saved_path(home().root, name)
    return send_file(BytesIO(read_bytes(path)), "application/toml", True, path.name)


@pages.post("/edit/<name>")
def edit(name: str) -> dict[str, object]:
    """Takes the fields that were typed in and then one action, and answers with the page as it now is."""
    document, action, at = _document(name), request.form.get("do", ""), typed("at")
    fields = {key: text for key, text in request.form.items() if key.startswith("dungeon.")}
    refused, focus = dict[str, str](), ""

    def change(data: dict[str, Any]) -> None:
        nonlocal at, focus
        sheet = Sheet(data, data)
        for field, text in fields.items():
            try:
                sheet.type_in(field, text)
            except UserError as error:
                refused[field] = words.worded(error.message)
        if action:
            at = focus = sheet.name(sheet.act(action))

    try:
        if action == "undo":
            now = document.undo(typed("version"))
        elif fields or action:
            now = document.edit(typed("version"), change, () if action else tuple(fields))
        else:
            now = document.read()
    except StaleError as error:
        return {"error": say(error.message), "stale": True}
    opened = Page(document, *now, at)
    for each in opened.form.walk() if opened.form and not action else ():
        each.faults += [refused[each.name]] if each.name in refused else []
    return _shown(opened, focus=focus, refused=list(refused))


@pages.post("/edit/<name>/rows")
def paste_rows(name: str) -> Answer:
    section = typed("section") if typed("section") in CSV_KEYS.values() else abort(400)
    file = next(uploads("file"), None)
    source, content = file or (t("editor.pasted"), request.form.get("rows", "").encode())
    with beside("file" if file else "rows"):
        _document(name).edit(typed("version"), lambda data: add_rows(data, section, content, source))
    return {}


@pages.post("/edit/<name>/balance")
def work_out(name: str) -> Answer:
    """Asked apart from the edits, so that none of them waits for the simulator."""
    document = _document(name)
    if not faults(data := document.read()[1]):
        document.balance = (figures := balance.figures(data)), balance.balance(figures, balance.RUNS)
    return {}


@pages.post("/edit/<name>/target")
def aim(name: str) -> dict[str, object]:
    target = unicodedata.normalize("NFKC", typed("target")).removesuffix("%")
    if not (target.isdecimal() and len(target) <= 2 and int(target)):
        raise UserError("editor.bad_target")
    if faults(data := _document(name).read()[1]):
        raise UserError("editor.mend_first")
    rate = balance.check_rate_for(data, int(target))
    return {"check_rate": rate, "said": t("editor.aimed", check_rate=rate)}


@pages.post("/entry/<campaign>/<section>")
def entry(campaign: str, section: str) -> Answer:
    return entry_form(campaign_scenario(campaign), section, request.form)
