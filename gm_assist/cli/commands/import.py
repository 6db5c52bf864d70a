import sys
from pathlib import Path

import click

from gm_assist.cli.output import json_option, print_json, text


@click.command("import")
@click.argument("source", metavar="FILE")
@json_option
def command(source: str, as_json: bool) -> None:
    """Turn a Satasupe character sheet or pasted tables into TOML for a scenario. FILE may be -."""
    from gm_assist.scenarios.sheets import as_toml, import_bytes, summary
    from gm_assist.scenarios.toml import LARGEST_FILE, read_bytes

    data = sys.stdin.buffer.read(LARGEST_FILE + 1) if source == "-" else read_bytes(Path(source))
    imported = import_bytes(data, source)
    if as_json:
        notes = [text(note) for note in imported.notes]
        print_json(imported.model_dump(mode="json", exclude={"notes"}) | {"notes": notes})
        return
    comments = "".join(f"# {line}\n" for each in summary(imported) for line in text(each).split("\n"))
    # As bytes, because a scenario is UTF-8 whatever the console's code page.
    click.echo(f"{comments}\n{as_toml(imported)}".encode(), nl=False)
