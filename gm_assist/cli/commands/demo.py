from pathlib import Path

import click

from gm_assist.cli.output import json_option


@click.command("demo")
@click.option("--game", type=click.Choice(["dungeon", "satasupe", "free"]), default="dungeon")
@click.option("--dungeon", metavar="FILE_OR_NAME", help="Rehearse this scenario instead of the game's own.")
@click.option(
    "--board",
    "protocol",
    type=click.Choice(["shitaraba", "dat"]),
    help="Default: shitaraba, or dat for the free game.",
)
@click.option("--seed", type=int, help="Play the same campaign each time.")
@click.option(
    "--set", "settings", multiple=True, metavar="KEY=VALUE", help="A house rule, such as play.pace=classic."
)
@click.option("--auto", is_flag=True, help="Play to the end, accepting every suggestion.")
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), help="With --auto: save the threads here."
)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The console's port (default: any).")
@click.option("--no-browser", is_flag=True, help="Do not open the console in a browser.")
@json_option
def command(
    game: str,
    dungeon: str | None,
    protocol: str | None,
    seed: int | None,
    settings: tuple[str, ...],
    auto: bool,
    out: Path | None,
    port: int,
    no_browser: bool,
    as_json: bool,
) -> None:
    """Play on a practice board with bot players. Nothing leaves this machine."""
    import secrets

    from gm_assist.campaign.status import status
    from gm_assist.cli import rehearsal
    from gm_assist.cli.campaigns import pairs
    from gm_assist.cli.output import print_json, say

    if (out or as_json) and not auto:
        raise click.UsageError("--out and --json go with --auto.")
    scenario = dungeon or ("castle" if game == "dungeon" else game)
    protocol = protocol or rehearsal.usual_board(scenario)
    seed = secrets.randbelow(10**6) if seed is None else seed
    with rehearsal.staged(scenario, protocol, seed, pairs(settings), in_real_time=not auto) as stage:
        if not auto:
            from gm_assist.cli.serving import serve

            say("cli.practice_thread", url=stage.url)
            with stage.bots_playing():
                serve(stage.home, port, browser=not no_browser, campaign=stage.campaign.name)
            return
        for post in stage.play_out():
            if not as_json:
                click.echo(rehearsal.as_text(post))
        if out:
            stage.save_threads(out)
        final = status(stage.campaign)
        if as_json:
            print_json(final)
        else:
            say("cli.demo_over", seed=seed, waits=final["waits"], posts=final["gm_posts"])
