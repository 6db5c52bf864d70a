from typing import BinaryIO

import click


@click.command("write")
@click.argument("name")
@click.argument("file", type=click.File("rb"))
def command(name: str, file: BinaryIO) -> None:
    """Add your own text (FILE, or - for standard input) to the draft, and run its asks and dice.

    Pages between [SPLIT] lines, and those of an MLT or AST file, are queued, a post each.
    """
    from gm_assist.campaign.aa_files import LARGEST_FILE, read_text
    from gm_assist.campaign.doing.writing import write
    from gm_assist.cli.campaigns import open_home, show

    campaign = open_home().open(name)
    write(campaign, read_text(file.read(LARGEST_FILE + 1), str(getattr(file, "name", "-"))))
    show(campaign)
