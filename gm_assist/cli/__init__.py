"""The command line."""

import io
import pkgutil
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from gm_assist import __version__
from gm_assist.cli import commands


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        from gm_assist.cli.output import text
        from gm_assist.messages import UserError

        try:
            return super().invoke(ctx)
        except UserError as error:
            click.echo(text(error.message), err=True)
            ctx.exit(error.exit_code)


@click.group(cls=Commands)
@click.version_option(__version__)
@click.option("--home", type=Path, envvar="GM_ASSIST_HOME", help="The folder that holds the campaigns.")
@click.option("--config", type=Path, help="The settings file.")
@click.option("--lang", type=click.Choice(["ja", "en"]), help="The language of messages.")
def main(home: Path | None, config: Path | None, lang: str | None) -> None:
    """Run a game on a forum thread, with rolls that anyone can audit."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a cp932 console cannot show every post
