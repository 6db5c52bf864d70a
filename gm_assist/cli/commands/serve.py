import click


@click.command("serve")
@click.option("--port", type=click.IntRange(0, 65535), help="The console's port (default: the config's).")
@click.option("--no-browser", is_flag=True, help="Do not open the console in a browser.")
def command(port: int | None, no_browser: bool) -> None:
    """Poll every campaign, and open the console."""
    from gm_assist.cli.campaigns import open_home
    from gm_assist.cli.serving import serve

    serve(open_home(), port, browser=not no_browser)
