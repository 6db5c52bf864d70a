"""The AA shelf's page, and the search that the play page shares."""

from flask import Blueprint, render_template

from gm_assist.campaign import shelf
from gm_assist.console.web import Answer, beside, home, shown, typed, uploads, whole
from gm_assist.messages import UserError
from gm_assist.thread.text import fold

pages = Blueprint("shelf", __name__, url_prefix="/shelf")
_AT_ONCE = 24


@pages.get("")
def page() -> str:
    return render_template("shelf.html", files=shelf.files(home()), faces=shelf.faces(home()))


@pages.post("/search")
def search() -> Answer:
    start = whole("start") if typed("start") else 0
    found, total = shelf.search(home(), typed("query"), start, _AT_ONCE)
    wanted = [fold(word) for word in typed("query").split()]
    return shown(
        "shelf_pages.html",
        found=found,
        faces=[name for name in shelf.faces(home()) if all(word in fold(name) for word in wanted)],
        total=total,
        start=start,
        step=_AT_ONCE,
        searching=bool(typed("query")),
        inserting=bool(typed("inserting")),
    )


@pages.post("")
def add() -> dict[str, bool]:
    with beside("files"):
        if not (read := [(name, shelf.read_collection(data, name)) for name, data in uploads("files")]):
            raise UserError("setup.file_needed")
        shelf.shelve(home(), read)
    return {"reload": True}


@pages.post("/remove")
def remove() -> dict[str, bool]:
    shelf.remove(home(), whole("file"))
    return {"reload": True}


@pages.post("/faces/all")
def faces() -> Answer:
    return shown("shelf_faces.html", faces=shelf.faces(home()))


@pages.post("/faces")
def name_face() -> dict[str, bool]:
    with beside("look"):
        shelf.name_face(home(), whole("page"), typed("character"), typed("look"))
    return {"reload": True}


@pages.post("/faces/remove")
def forget_face() -> dict[str, bool]:
    shelf.forget_face(home(), typed("face"))
    return {"reload": True}
