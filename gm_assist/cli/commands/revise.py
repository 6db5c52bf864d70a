import click


@click.command("revise")
@click.argument("name")
@click.argument("file")
@click.option("--reason", default="", metavar="TEXT", help="Published with the revision.")
def command(name: str, file: str, reason: str) -> None:
    """Take up a changed scenario in mid-campaign."""
    from gm_assist.campaign.doing.revising import revise
    from gm_assist.campaign.view import view
    from gm_assist.cli.campaigns import open_home, show
    from gm_assist.cli.output import say
    from gm_assist.scenarios import read_scenario

    campaign = open_home().open(name)
    say(f"cli.revised_{revise(campaign, view(campaign).serial, read_scenario(file), file, reason)}")
    show(campaign)
