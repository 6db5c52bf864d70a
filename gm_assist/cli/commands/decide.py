import click


@click.command("decide")
@click.argument("name")
@click.argument("option", required=False)
def command(name: str, option: str | None) -> None:
    """Answer the GM's pending decision; without OPTION, take the suggestion.

    OPTION may also be nudge, close (take the last valid reply), reanchor, cancel (an ask of your own),
    withdraw (an approval that is not out), undo, discard (your text in the draft), recap, or upgrade
    (to the game's latest rules).
    """
    from collections.abc import Callable

    from gm_assist.campaign.campaign import Campaign
    from gm_assist.campaign.doing import actions, anchoring, writing
    from gm_assist.campaign.doing.decisions import decide
    from gm_assist.campaign.sending.outbox import deliver
    from gm_assist.campaign.view import view
    from gm_assist.cli.campaigns import open_home, show

    campaign = open_home().open(name)
    seen = view(campaign)
    unasked: dict[str, Callable[[Campaign, int], None]] = {
        "nudge": anchoring.nudge,
        "close": anchoring.close_anchor,
        "reanchor": anchoring.set_anchor,
        "cancel": anchoring.cancel,
        "withdraw": actions.withdraw,
        "undo": actions.undo,
        "discard": writing.discard,
        "recap": actions.recap,
        "upgrade": actions.upgrade,
    }
    listed = [each.label for each in seen.decision.options] if seen.decision else []
    if option and option in unasked and option not in listed:
        unasked[option](campaign, seen.serial)
    else:
        decide(campaign, seen.serial, option)
        deliver(campaign)
    show(campaign)
