import json
from pathlib import Path

import click

from gm_assist.cli.output import print_json, say
from gm_assist.messages import UserError


@click.command()
@click.argument("path", metavar="[FILE]", type=Path, default="my-dungeon.toml")
@click.option("--schema", "only_schema", is_flag=True, help="Print the JSON Schema instead.")
def command(path: Path, only_schema: bool) -> None:
    """Write a small commented dungeon to start from, and a JSON Schema for editors beside it."""
    from gm_assist.scenarios.starter import SCHEMA_NAME, STARTER, dungeon_schema

    if only_schema:
        return print_json(dungeon_schema())
    try:
        if path.name and not path.suffix:
            path = path.with_suffix(".toml")
        with path.open("xb") as file:
            file.write(STARTER.read_bytes())
        if not (schema := path.with_name(SCHEMA_NAME)).exists():
            schema.write_text(json.dumps(dungeon_schema(), ensure_ascii=False, indent=2), encoding="utf-8")
    except FileExistsError:
        raise UserError("scenario.exists", name=str(path)) from None
    except OSError as error:
        raise UserError("scenario.unwritable", name=str(path), cause=error.strerror) from None
    return say("scenario.started", name=str(path))
