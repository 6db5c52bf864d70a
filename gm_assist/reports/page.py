"""The page that every report extends."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from gm_assist.i18n import translate
from gm_assist.messages import Message


def render_page(template: Path, language: str, /, **values: object) -> str:
    """The template extends `page.html`, and fills its blocks `title` and `body`.

    It words a catalogue's key with `t(key, **values)`, and a Message with `say(message)`.
    """
    environment = Environment(
        loader=FileSystemLoader([template.parent, Path(__file__).parent / "templates"]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )

    def t(key: str, /, **named: object) -> str:
        return translate(Message(key, named), language)

    environment.globals.update(language=language, t=t, say=lambda message: translate(message, language))
    return environment.get_template(template.name).render(values)
