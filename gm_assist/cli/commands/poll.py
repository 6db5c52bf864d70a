from typing import BinaryIO

import click


@click.command("poll")
@click.argument("name")
@click.option("--paste", type=click.File("rb"), help="Read posts copied from a browser instead of fetching.")
def command(name: str, paste: BinaryIO | None) -> None:
    """Fetch a campaign's thread now, and act on what is new."""
    from gm_assist.boards.bounds import MOST_BYTES
    from gm_assist.campaign import poller
    from gm_assist.campaign.reading import pasting
    from gm_assist.cli.campaigns import open_home, show

    campaign = open_home().open(name)
    if paste:
        pasting.paste(campaign, paste.read(MOST_BYTES + 1))
    else:
        poller.poll(campaign)
    show(campaign)
