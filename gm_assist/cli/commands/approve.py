import click


@click.command("approve")
@click.argument("name")
@click.option("--manual", is_flag=True, help="Print the name and body to paste, instead of sending.")
@click.option("--stop", is_flag=True, help="Stop for the night: reveal the roll and ask nothing.")
def command(name: str, manual: bool, stop: bool) -> None:
    """Send the draft, and read it back."""
    from gm_assist.campaign import actions, outbox, poller
    from gm_assist.campaign.campaign import StaleError
    from gm_assist.campaign.view import view
    from gm_assist.cli.campaigns import open_home, show

    campaign = open_home().open(name)
    if stop:
        actions.pause(campaign, view(campaign).revision)
    seen = view(campaign)
    if seen.phase != "sent":
        try:
            outbox.approve(campaign, seen.revision, manual)
        except StaleError:
            raise outbox.RefusedError("cli.draft_changed", name=name) from None
        outbox.deliver(campaign)
    elif not manual:  # approved before, by a run that was cut short
        poller.poll(campaign)
    show(campaign)
    if (decision := view(campaign).decision) and decision.kind in ("consent", "unknown"):
        raise SystemExit(outbox.RefusedError.exit_code)
