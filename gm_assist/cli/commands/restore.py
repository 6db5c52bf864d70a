from pathlib import Path

import click


@click.command("restore")
@click.argument("name")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--thread", "url", metavar="URL", help="The next thread, if the campaign moved and it is not found."
)
def command(name: str, file: Path, url: str | None) -> None:
    """Bring a backup back as a new campaign, and catch up from its thread."""
    from gm_assist.boards.address import parse_address
    from gm_assist.boards.errors import BoardError
    from gm_assist.campaign.reading.fetching import read_thread
    from gm_assist.campaign.storing import backup
    from gm_assist.cli.campaigns import open_home, passphrase, show
    from gm_assist.cli.output import say
    from gm_assist.messages import UserError

    home = open_home()
    home.require_free(name)
    if file.stat().st_size > backup.LARGEST:
        raise UserError("campaign.not_a_backup")
    data = file.read_bytes()
    campaign = home.restore(
        name, backup.opened(data, lambda: passphrase(confirm=False)), url and parse_address(url).url
    )
    try:
        read_thread(campaign)
    except BoardError:
        say("cli.restored_unread")
    show(campaign)
