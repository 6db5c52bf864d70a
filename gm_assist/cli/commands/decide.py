import click


@click.command("decide")
@click.argument("name")
@click.argument("option", required=False)
def command(name: str, option: str | None) -> None:
    """Answer the GM's pending decision; without OPTION, take the suggestion.

    With no decision pending, OPTION may be nudge, close (take the last valid reply), reanchor,
    withdraw (an approval that is not out) or undo.
    """
    from gm_assist.campaign import actions
    from gm_assist.campaign.decisions import decide
    from gm_assist.campaign.outbox import deliver
    from gm_assist.campaign.view import view
    from gm_assist.cli.campaigns import open_home, show

    campaign = open_home().open(name)
    seen = view(campaign)
    unasked = {
        "nudge": actions.nudge,
        "close": actions.close_anchor,
        "reanchor": actions.set_anchor,
        "withdraw": actions.withdraw,
        "undo": actions.undo,
    }
    if not seen.decision and option in unasked:
        unasked[option](campaign, seen.revision)
    else:
        decide(campaign, seen.revision, option)
        deliver(campaign)
    show(campaign)
