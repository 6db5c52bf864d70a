from pathlib import Path

import click


@click.command("backup")
@click.argument("name")
@click.argument("file", type=Path)
def command(name: str, file: Path) -> None:
    """Save a campaign, encrypted under a passphrase (asked for, or GM_ASSIST_PASSPHRASE)."""
    from gm_assist.campaign.storing.backup import encrypt, write_private
    from gm_assist.cli.campaigns import open_home, passphrase
    from gm_assist.cli.output import say
    from gm_assist.messages import UserError

    campaign = open_home().open(name)
    if file.exists():
        raise UserError("cli.file_exists", path=file)
    write_private(file, encrypt(campaign.snapshot(), passphrase(confirm=True)))
    say("cli.backed_up", path=file)
