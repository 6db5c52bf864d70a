import click

from gm_assist.cli.output import json_option, print_json, say, text
from gm_assist.messages import UserError
from gm_assist.thread.trips import FAMILIES, HASHERS, possible_trips

LONGEST_KEY = 256  # several times what a name field holds


@click.command()
@click.argument("keys", metavar="KEY...", nargs=-1, required=True)
@click.option("--family", type=click.Choice(FAMILIES), default="5ch", help="The kind of board.")
@json_option
def command(keys: tuple[str, ...], family: str, as_json: bool) -> None:
    """Show the trip of each KEY (what follows the first #), and whether it is a weak commitment."""
    from gm_assist.thread.rolls import KEY
    from gm_assist.thread.weak_keys import examine

    if any(len(key) > LONGEST_KEY for key in keys):
        raise UserError("trips.too_long", limit=LONGEST_KEY)
    # A campaign's record says which of its key's numbers is which.
    found = [(key, examine(key, HASHERS[family][0], "first" if KEY.fullmatch(key) else None)) for key in keys]
    if as_json:
        print_json(
            [
                {
                    "key": key,
                    "trip": examined.trip,
                    "warnings": [text(warning) for warning in examined.warnings],
                    "counted": examined.counted,
                    "twin": examined.twin,
                }
                for key, examined in found
            ]
        )
        return
    for key, examined in found:
        click.echo(f"#{key}  ◆{examined.trip}" if examined.trip else f"#{key}")
        if key.startswith(("#", "＃")):
            say("trips.second_sharp")
        for other in sorted(possible_trips(key, family) - {examined.trip}):
            say("trips.other_trip", trip=other, family=family)
        if examined.counted is not None:
            say("trips.counted", counted=examined.counted, hex=examined.hashed.hex(" "))
        for warning in examined.warnings:
            say("trips.warning", warning=warning)
