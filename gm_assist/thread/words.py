"""The wording of posts, as templates that a GM can change. A template is text with holes, and runs no code.

[ダンジョン/進行度] 増分=+2 進行度=4 備考=      a name, and a sample for each placeholder
進行度{増分}（{進行度}）[[　{備考}]]            [[ ]] is left out if a placeholder in it is empty
"""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field

from gm_assist.messages import UserError

PLACEHOLDER = re.compile(r"[{｛]([^{}｛｝\s]{1,40})[}｝]")
_HEADING = re.compile(r"\s*[\[［]\s*(\w+\s*[/／]\s*[\w・]+)\s*[\]］]((?:\s+\S+=\S*)*)\s*")
_OPTIONAL = re.compile(r"\[\[((?:(?!\[\[|\]\]).)*)\]\]", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Template:
    text: str
    line: int = 0  # of its heading
    samples: dict[str, str] = field(default_factory=dict)

    def filled(self, values: Mapping[str, object]) -> str:
        def value(hole: re.Match[str]) -> str:
            return str(values.get(hole[1], hole[0]))

        def optional(part: re.Match[str]) -> str:
            return part[1] if all(map(value, PLACEHOLDER.finditer(part[1]))) else ""

        return PLACEHOLDER.sub(value, _OPTIONAL.sub(optional, self.text))


def parse_templates(text: str) -> dict[str, Template]:
    """Whatever stands above the first heading is a comment. So is a line that starts with `# `."""
    sections: dict[str, tuple[int, str, list[str]]] = {}
    body: list[str] = []
    for number, line in enumerate(text.splitlines(), 1):
        if heading := _HEADING.fullmatch(line):
            name = "".join(unicodedata.normalize("NFKC", heading[1]).split())
            if name in sections:
                raise UserError("templates.twice", line=number, name=name)
            sections[name] = number, heading[2], (body := [])
        elif not line.startswith("# "):
            body.append(line)
    return {
        name: Template("\n".join(body).rstrip(), line, dict(pair.split("=", 1) for pair in samples.split()))
        for name, (line, samples, body) in sections.items()
    }


@dataclass(frozen=True, slots=True)
class Words:
    templates: Mapping[str, Template]
    odds: bool = False  # whether posts give the odds and the best line-up, which are otherwise the GM's

    def __call__(self, name: str, /, **values: object) -> str:
        return self.templates[name].filled(values)

    def lines(self, name: str, /, **values: object) -> list[str]:
        """None at all, where the GM has emptied the template."""
        text = self(name, **values)
        return text.split("\n") if text else []
