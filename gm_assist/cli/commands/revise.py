import click


@click.command("revise")
@click.argument("name")
@click.argument("file")
@click.option("--reason", default="", metavar="TEXT", help="Published with the revision.")
@click.option("--dry-run", is_flag=True, help="Only show what would change.")
def command(name: str, file: str, reason: str, dry_run: bool) -> None:
    """Take up a changed scenario in mid-campaign."""
    from gm_assist.campaign.doing.revising import proposal, revise
    from gm_assist.campaign.view import view
    from gm_assist.cli.campaigns import open_home, show
    from gm_assist.cli.output import echo, say, text
    from gm_assist.scenarios import read_scenarios
    from gm_assist.scenarios.differences import differences, touch_rules
    from gm_assist.simulate.outlook import outlook

    campaign, (*earlier, data) = open_home().open(name), read_scenarios(file)
    if change := proposal(campaign, data, file):
        found = list(differences(*change.as_data))
        for difference in found:
            echo(text(difference.said(" › ".join(difference.place))))
        if touch_rules(found):
            echo(text(outlook((change.old, change.state), (change.new, change.carried))))
        elif not found:
            say("revise.same")
    if not dry_run:
        say(f"cli.revised_{revise(campaign, view(campaign).serial, data, file, reason, earlier)}")
        show(campaign)
