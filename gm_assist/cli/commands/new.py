import click

from gm_assist.thread.trips import FAMILIES


@click.command("new")
@click.argument("name")
@click.option(
    "--thread",
    "url",
    default="",
    metavar="URL",
    help="The thread to play on. With --offline it may be left out.",
)
@click.option(
    "--dungeon",
    default="castle",
    metavar="FILE_OR_NAME",
    help="The scenario, or free for none (default: castle).",
)
@click.option(
    "--set", "settings", multiple=True, metavar="KEY=VALUE", help="A house rule, such as play.pace=classic."
)
@click.option(
    "--state", multiple=True, metavar="FIELD=VALUE", help="Start in mid-campaign, from these values."
)
@click.option(
    "--family", type=click.Choice(FAMILIES), help="How the board makes trips (default: by its host)."
)
@click.option("--offline", is_flag=True, help="The board cannot be fetched: replies will be pasted in.")
def command(
    name: str,
    url: str,
    dungeon: str,
    settings: tuple[str, ...],
    state: tuple[str, ...],
    family: str | None,
    offline: bool,
) -> None:
    """Create a campaign and draft its opening post."""
    from gm_assist.campaign.creating import Plan, create
    from gm_assist.cli.campaigns import open_home, pairs, show
    from gm_assist.scenarios import read_scenario

    if not (url or offline):
        raise click.UsageError("Missing option '--thread'.")
    plan = Plan(url, read_scenario(dungeon), dungeon, pairs(settings), pairs(state), family, offline)
    show(create(open_home(), name, plan))
