from typing import BinaryIO

import click


@click.command("sheet")
@click.argument("name")
@click.option("--secret", multiple=True, metavar="COUNTER", help="Show it as ？？？ in posts.")
@click.option("--reveal", multiple=True, metavar="COUNTER", help="Make it no longer secret.")
@click.option(
    "--range", "ranges", nargs=3, multiple=True, metavar="COUNTER LOW HIGH", help="An empty end is open."
)
@click.option("--drop", multiple=True, metavar="NAME", help="Remove a counter or a table.")
@click.option(
    "--table",
    "tables",
    type=(str, click.File("rb")),
    multiple=True,
    metavar="NAME FILE",
    help="Keep a table.",
)
@click.option("--notes", type=click.File("rb"), help="Replace your private notes with this file.")
def command(
    name: str,
    secret: tuple[str, ...],
    reveal: tuple[str, ...],
    ranges: tuple[tuple[str, str, str], ...],
    drop: tuple[str, ...],
    tables: tuple[tuple[str, BinaryIO], ...],
    notes: BinaryIO | None,
) -> None:
    """Show the game's values and your own sheet, or change the sheet."""
    from gm_assist.campaign.doing import values
    from gm_assist.cli.campaigns import open_home, text_of
    from gm_assist.cli.output import echo, say

    texts, noted = [(table, text_of(file)) for table, file in tables], text_of(notes) if notes else None
    with open_home().open(name).transaction() as tx:
        for counter in (*secret, *reveal):
            values.keep_secret(tx, counter, counter in secret)
        for counter, low, high in ranges:
            values.set_range(tx, counter, low, high)
        for each in drop:
            values.drop(tx, each)
        for table, rows in texts:
            values.keep_table(tx, table, rows)
        if noted is not None:
            values.keep_notes(tx, noted)
        fields, sheet = list(tx.referee.game.fields(tx.referee.run.state)), tx.sheet
    for field in fields:
        echo(f"{field.name}={field.value}")
    for label, kept in sheet.counters.items():
        ends = ["" if end is None else str(end) for end in (kept.low, kept.high)]
        span = f" ({'～'.join(ends)})" if any(ends) else ""
        say("cli.secret_counter" if kept.secret else "cli.counter", counter=f"{label}={kept.value}{span}")
    for table in sheet.tables:
        say("cli.table", table=table)
    if sheet.notes:
        echo(sheet.notes)
