"""The command line."""

import io
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from gm_assist import __version__
from gm_assist.cli import commands


def _remember(ctx: click.Context, option: click.Parameter, value: object) -> None:
    if value:
        ctx.meta[str(option.name)] = value


# Taken both before a command's name and after it.
_SHARED = [
    click.Option([flag], type=kind, help=text, expose_value=False, callback=_remember)
    for flag, kind, text in (
        ("--home", Path, "The folder that holds the campaigns (or GM_ASSIST_HOME)."),
        ("--config", Path, "The settings file."),
        ("--lang", click.Choice(["ja", "en"]), "The language of messages and reports."),
    )
]


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for section in commands.SUMMARIES.values() for name in section]

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in commands.SUMMARIES.items():
            with formatter.section(title):
                formatter.write_dl(list(section.items()))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{commands.__name__}.{cmd_name}").command
        taken = {parameter.name for parameter in command.params}
        command.params += [option for option in _SHARED if option.name not in taken]
        return command

    def invoke(self, ctx: click.Context) -> Any:
        from gm_assist.cli.output import echo, text
        from gm_assist.messages import UserError

        try:
            return super().invoke(ctx)
        except UserError as error:
            echo(text(error.message), err=True)
            ctx.exit(error.exit_code)


@click.group(cls=Commands, params=list(_SHARED))
@click.version_option(__version__)
def main() -> None:
    """Run a game on a forum thread, with rolls that anyone can audit."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a cp932 console cannot show every post
