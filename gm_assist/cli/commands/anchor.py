"""`gm-assist anchor`: settle one anchor on any thread, with no campaign."""

from typing import TYPE_CHECKING

import click

from gm_assist.cli.options import bounds, reader, reader_options
from gm_assist.cli.output import echo, json_option, print_json, say, text
from gm_assist.messages import UserError, message

if TYPE_CHECKING:
    from gm_assist.thread.anchors import Anchor, Resolution


@click.command("anchor")
@click.argument("source")
@click.option("--after", type=int, required=True, metavar="N", help="The number of the post that asks.")
@click.option("--rule", required=True, metavar="TEXT", help="The anchor as a GM writes it, such as ↓2.")
@reader_options
@json_option
def command(
    source: str, after: int, rule: str, number: str | None, choices: str | None, as_json: bool
) -> None:
    """Find which replies an anchor takes, and what they come to."""
    from gm_assist.boards.sources import read_source
    from gm_assist.rules.play import PlayRules
    from gm_assist.thread.anchors import check_anchor, parse_anchor, resolve

    if (read := reader(number, choices)) is None:
        raise UserError("replies.number_or_choices")
    anchor = parse_anchor(rule, after)
    if choices and anchor.rule != "all":
        check_anchor(anchor, "choice")
    posts = read_source(source).posts
    if (ask := next((post for post in posts if post.number == after), None)) is None:
        raise UserError("anchors.no_such_post", post=after)
    if "comma" in anchor.source + anchor.rule and not any(post.fraction for post in posts):
        raise UserError("anchors.board_has_no_comma")
    resolution = resolve(
        anchor,
        PlayRules(),
        ask,
        [post for post in posts if post.number > after],
        read,
        bounds=bounds(number) if number else (1, 100),
        is_gm=lambda post: ask.trip is not None and post.trip == ask.trip,
    )
    if as_json:
        print_json(_document(anchor, resolution))
    else:
        _show(anchor, resolution)


def _document(anchor: "Anchor", resolution: "Resolution") -> dict[str, object]:
    held = resolution.pending
    return {
        # A pick, a run-off and a draw are all up to the GM, as an ambiguous reply is.
        "state": resolution.state if resolution.state in ("settled", "waiting") else "ambiguous",
        "value": resolution.value,
        "posts": [post.number for post, _ in resolution.counted],
        "values": [value for _, value in resolution.counted],
        "skipped": [{"number": post.number, "reason": text(why)} for post, why in resolution.skipped],
        "pending": held and {"number": held[0].number, "candidates": held[1].candidates},
        "anchor": anchor.text,
    }


def _show(anchor: "Anchor", resolution: "Resolution") -> None:
    from gm_assist.thread.anchors import explain

    echo(text(explain(anchor)) + "\n")
    counted = [(post, message("anchors.counted", value=value)) for post, value in resolution.counted]
    rows = counted + resolution.skipped
    if resolution.pending:
        post, reading = resolution.pending
        rows.append((post, reading.reason or message("replies.unclear")))
    for post, note in sorted(rows, key=lambda row: row[0].number):
        say("anchors.row", post=post.number, note=note)
    for value, votes in resolution.tally:
        say("anchors.tally", value=value, votes=votes)
    values = [value for _, value in resolution.counted] if resolution.value is None else [resolution.value]
    say(f"anchors.state_{resolution.state}", value=", ".join(map(str, values)))
