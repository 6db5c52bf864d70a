import click


@click.command("approve")
@click.argument("name")
@click.option("--manual", is_flag=True, help="Print the name and body to paste, instead of sending.")
@click.option("--stop", is_flag=True, help="Stop for the night: reveal the roll and ask nothing.")
@click.option("--all", "whole_queue", is_flag=True, help="Go on with the queue, as far as its first ask.")
@click.option("--every", type=click.FloatRange(0, 3600), default=0, help="With --all: seconds between pages.")
def command(name: str, manual: bool, stop: bool, whole_queue: bool, every: float) -> None:
    """Send the draft, and read it back."""
    from gm_assist.campaign import poller
    from gm_assist.campaign.campaign import StaleError
    from gm_assist.campaign.doing import actions
    from gm_assist.campaign.sending import outbox
    from gm_assist.campaign.sending.refusals import RefusedError
    from gm_assist.campaign.view import view
    from gm_assist.cli.campaigns import open_home, show
    from gm_assist.cli.output import say

    if manual and whole_queue:
        raise click.UsageError("--manual posts one draft at a time, so it does not go with --all.")
    campaign = open_home().open(name)
    if stop:
        actions.pause(campaign, view(campaign).serial)
    seen = view(campaign)
    try:
        if seen.phase != "sent":
            outbox.approve(campaign, seen.serial, manual, every if whole_queue else None)
            outbox.deliver(campaign)
        elif not manual:  # approved before, by a run that was cut short
            outbox.go_on(campaign, every if whole_queue else None)
            poller.poll(campaign)
    except StaleError:
        raise RefusedError("cli.draft_changed", name=name) from None
    except RefusedError as error:
        if error.message.key in ("campaign.needs_a_person", "campaign.refused"):
            say("cli.by_hand", name=name)
        raise
    show(campaign)
    seen = view(campaign)
    is_held = seen.draft and any(part.state == "approved" for part in seen.draft.parts)
    if is_held or (seen.decision and seen.decision.kind in ("consent", "unknown")):
        raise SystemExit(RefusedError.exit_code)
