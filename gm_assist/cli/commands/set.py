import click


@click.command("set")
@click.argument("name")
@click.argument("changes", nargs=-1, required=True, metavar="FIELD=VALUE...")
@click.option("--reason", default="", metavar="TEXT", help="Published with a change to the game's values.")
def command(name: str, changes: tuple[str, ...], reason: str) -> None:
    """Override a value of the game, or make or set a counter of your own. += and -= work too."""
    from gm_assist.campaign.doing.values import parse_change, set_values
    from gm_assist.campaign.view import view
    from gm_assist.cli.campaigns import open_home, show
    from gm_assist.cli.output import say

    campaign = open_home().open(name)
    before = view(campaign)
    set_values(campaign, before.serial, [parse_change(change) for change in changes], reason)
    for counter in view(campaign).sheet.counters:
        if counter not in before.sheet.counters:  # it may be a slip for one of the game's values
            say("cli.new_counter", counter=counter, name=name)
    show(campaign)
