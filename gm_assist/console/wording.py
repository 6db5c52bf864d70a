"""The wording of posts, for all campaigns or for one: a template at a time, or the whole file."""

import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from zlib import crc32

from flask import Blueprint, abort, render_template, request

from gm_assist.campaign import templates
from gm_assist.campaign.campaign import StaleError
from gm_assist.campaign.storing.backup import write_private
from gm_assist.console.web import Answer, beside, home, shown, typed
from gm_assist.messages import Message, UserError
from gm_assist.thread.text import fold
from gm_assist.thread.words import Template, parse_templates
from gm_assist.wording import SETS, shipped

pages = Blueprint("wording", __name__)
_SAVING = threading.Lock()


class File:
    """The GM's file for one campaign, or with no name for all."""

    def __init__(self, name: str | None) -> None:
        self.name = name
        self.usual = (home().open(name).setup.play if name else home().config.play).templates
        self.path: Path = templates.templates_path(home().root, name)
        self.text = templates.read_templates_text(self.path)

    @property
    def version(self) -> str:
        return str(crc32(self.text.encode()))

    def chosen_set(self, text: str) -> str:
        return (self.name and templates.set_named_in(text)) or self.usual

    def beneath(self, text: str) -> Mapping[str, Template]:
        """What holds wherever `text` says nothing."""
        base = shipped(self.chosen_set(text))
        return templates.in_file(templates.templates_path(home().root), base) if self.name else base

    def check(self, text: str) -> dict[str, Template]:
        """The file for all campaigns must suit either set."""
        if len(text.encode()) > templates.LONGEST:
            raise UserError("campaign.too_long", most=templates.LONGEST // 3)
        for other in () if self.name else SETS:
            templates.checked(text, shipped(other))
        return templates.checked(text, self.beneath(text))


def _text() -> str:
    """As typed: a leading space or an empty line is part of the wording."""
    return request.form.get("text", "").replace("\r\n", "\n")


def _sample(name: str, template: Template) -> str:
    return template.filled(shipped()[name].samples)


def _save(name: str | None, change: Callable[[File], str]) -> dict[str, bool]:
    with _SAVING, beside("text"):
        file = File(name)
        file.check(text := change(file))
        home().folder()
        write_private(file.path, text.encode())
    return {"reload": True}


@pages.get("/templates", defaults={"name": None})
@pages.get("/c/<name>/templates")
def page(name: str | None) -> str:
    file, query = File(name), request.args.get("q", "")
    fault: Message | None = None
    try:
        in_use = file.check(file.text)
    except UserError as error:
        in_use, fault = {}, error.message
    if fault or "file" in request.args:
        return render_template("wording_file.html", file=file, fault=fault)
    own, groups = parse_templates(file.text), dict[str, list[tuple[str, str, str]]]()
    for key, template in in_use.items():
        if fold(query) in fold(f"{key} {template.text} {(sample := _sample(key, template))}"):
            groups.setdefault("" if key in own else key.partition("/")[0], []).append(
                (key, template.text, sample)
            )
    groups = dict(sorted(groups.items(), key=lambda group: group[0] != ""))
    return render_template("wording.html", file=file, groups=groups, query=query, sets=SETS)


def _with_the_template(file: File) -> str:
    key = typed("template") if typed("template") in shipped() else abort(400)
    usual, use = file.beneath(file.text)[key].text, typed("use")
    body = shipped(use)[key].text if use in SETS else usual if use else _text().rstrip()
    templates.check_one(key, body, file.check(file.text))
    return templates.with_template(file.text, key, None if body == usual else body)


@pages.post("/templates/one", defaults={"name": None})
@pages.post("/c/<name>/templates/one")
def one(name: str | None) -> Answer | dict[str, bool]:
    if "show" not in request.args:
        return _save(name, _with_the_template)
    file, key = File(name), typed("template")
    with beside("text"):
        template = file.check(_with_the_template(file))[key]
    return shown(
        "wording_one.html",
        sample=_sample(key, template),
        holes=shipped()[key].samples,
        versions={each: _sample(key, shipped(each)[key]) for each in SETS},
        is_own=key in parse_templates(file.text),
    )


@pages.post("/templates/file", defaults={"name": None})
@pages.post("/c/<name>/templates/file")
def whole(name: str | None) -> Answer | dict[str, bool]:
    def typed_over(file: File) -> str:
        if typed("version") != file.version:
            raise StaleError("templates.stale")
        return _text()

    if "show" not in request.args:
        return _save(name, typed_over)
    with beside("text"):
        File(name).check(_text())
    samples = {key: _sample(key, template) for key, template in parse_templates(_text()).items()}
    return shown("wording_samples.html", samples=samples)


@pages.post("/c/<name>/templates/set")
def choose_set(name: str) -> dict[str, bool]:
    chosen = typed("set") if typed("set") in SETS else abort(400)
    return _save(name, lambda file: templates.naming_set(file.text, chosen))
