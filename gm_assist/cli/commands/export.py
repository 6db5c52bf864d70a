from pathlib import Path

import click


@click.command("export")
@click.argument("name")
@click.option(
    "--format",
    "kind",
    type=click.Choice(["markdown", "wiki", "csv", "html", "status", "scenarios"]),
    default="markdown",
)
@click.option(
    "--out", type=click.Path(path_type=Path), help="A new file to write (default: standard output)."
)
def command(name: str, kind: str, out: Path | None) -> None:
    """Write a campaign's log: its rolls and published posts.

    html is the まとめ page, status a sheet for a wiki, and scenarios one file for `audit --dungeon`.
    """
    from gm_assist.campaign.exports import export
    from gm_assist.cli.campaigns import open_home
    from gm_assist.messages import UserError

    log = export(open_home().open(name), kind)
    if out is None:
        click.echo(log, nl=False)
        return
    try:
        with out.open("xb") as file:
            file.write(log)
    except FileExistsError:
        raise UserError("cli.file_exists", path=out) from None
    except OSError as error:
        raise UserError("console.unwritable", path=out, cause=error.strerror) from error
