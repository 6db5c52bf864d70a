import click

from gm_assist.cli.output import json_option, print_json


@click.command("status")
@click.argument("name")
@json_option
def command(name: str, as_json: bool) -> None:
    """Show where a campaign stands, without fetching."""
    from gm_assist.campaign.status import status
    from gm_assist.cli.campaigns import open_home, show

    campaign = open_home().open(name)
    if as_json:
        print_json(status(campaign))
    else:
        show(campaign)
