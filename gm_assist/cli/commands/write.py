from typing import BinaryIO

import click


@click.command("write")
@click.argument("name")
@click.argument("file", type=click.File("rb"))
def command(name: str, file: BinaryIO) -> None:
    """Add your own text (FILE, or - for standard input) to the draft, and run its asks and dice.

    Pages between [SPLIT] lines, and those of an MLT or AST file, are queued, a post each.
    """
    from gm_assist.campaign.doing.writing import write
    from gm_assist.cli.campaigns import open_home, show, text_of

    campaign = open_home().open(name)
    write(campaign, text_of(file))
    show(campaign)
