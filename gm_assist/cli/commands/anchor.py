"""`gm-assist anchor`: settle one anchor on any thread, with no campaign."""

import re
from typing import TYPE_CHECKING

import click

from gm_assist.cli.options import bounds, reader, reader_options
from gm_assist.cli.output import echo, json_option, print_json, say, text
from gm_assist.messages import UserError, message

if TYPE_CHECKING:
    from collections.abc import Sequence

    from gm_assist.thread.anchors import Anchor, Resolution
    from gm_assist.thread.open_table import Outcome, OwnAsk
    from gm_assist.thread.post import Post
    from gm_assist.thread.reading import Reading


@click.command("anchor")
@click.argument("source")
@click.option("--after", type=int, required=True, metavar="N", help="The number of the post that asks.")
@click.option("--rule", metavar="TEXT", help="The anchor, such as ↓2. Left out, post N's own ask is taken.")
@click.option("--ask", "which", type=int, metavar="K", help="Which of post N's asks, if it has several.")
@reader_options
@json_option
def command(
    source: str,
    after: int,
    rule: str | None,
    which: int | None,
    number: str | None,
    choices: str | None,
    as_json: bool,
) -> None:
    """Find which replies an anchor takes, and what they come to."""
    from gm_assist.boards.sources import read_source
    from gm_assist.rules.play import PlayRules
    from gm_assist.thread.anchors import check_anchor, parse_anchor, resolve
    from gm_assist.thread.replies import at_named_post

    read = reader(number, choices)
    if rule is not None and read is None:
        raise UserError("replies.number_or_choices")
    posts = read_source(source).posts
    if (ask := next((post for post in posts if post.number == after), None)) is None:
        raise UserError("anchors.no_such_post", post=after)
    own = None
    if rule is None or read is None:
        own = _own_ask(ask, which)
        rule = own.anchor
        read, own = (read, None) if read else (own.read, own)
    anchor = parse_anchor(rule, after)
    if choices and anchor.rule != "all":
        check_anchor(anchor, "choice")
    if anchor.needs_comma and not any(post.fraction for post in posts):
        raise UserError("anchors.board_has_no_comma")
    is_choice = own.kind == "choice" and not own.default if own else bool(choices)

    def read_in_place(post: "Post") -> "Reading":
        is_named = is_choice and post.number in anchor.named_posts
        return at_named_post(post.body, read(post)) if is_named else read(post)

    resolution = resolve(
        anchor,
        PlayRules(),
        ask,
        [post for post in posts if post.number > after],
        read_in_place,
        bounds=bounds(number) if number else own.bounds if own else (1, 100),
        is_gm=lambda post: ask.trip is not None and post.trip == ask.trip,
    )
    is_hidden = own and own.kind == "roll" and _hides_a_number(ask, posts)
    outcome = (
        own.outcome(resolution.value) if own and resolution.value is not None and not is_hidden else None
    )
    if is_hidden:
        click.echo(text(message("open_table.hidden_number")), err=True)
    if as_json:
        print_json(_document(anchor, resolution) | (_found(own, outcome) if own else {}))
        return
    if own:
        say("open_table.found", subject=own.subject, explained=own.explain())
    _show(anchor, resolution)
    if own and outcome and own.kind in ("number", "roll"):
        verdict = {None: "", True: message("open_table.success"), False: message("open_table.failure")}
        shown = outcome.label or verdict[outcome.success]
        if shown or own.modifier:
            say("open_table.outcome", value=outcome.value, label=shown)


def _own_ask(post: "Post", which: int | None) -> "OwnAsk":
    from gm_assist.thread.open_table import find_asks

    # The record's line repeats an ask that the GM's own words make.
    found = find_asks(re.sub("(?m)^※安価【.*", "", post.body), post.number)
    # A problem with no key is a placeholder, which in a published post is only text.
    problems = [problem for problem in found.problems if problem.key]
    for line, note, *_ in [*problems, *found.doubts]:
        click.echo(text(message("open_table.at_line", line=line, note=note)), err=True)
    if not found.asks:
        raise UserError("open_table.asks_nothing", post=post.number)
    if which is not None and not 1 <= which <= len(found.asks):
        raise UserError("open_table.no_such_ask", post=post.number, count=len(found.asks))
    if which is None and len(found.asks) > 1:
        click.echo(text(message("open_table.first_of", count=len(found.asks))), err=True)
    own = found.asks[(which or 1) - 1]
    if spoiled := [problem for problem in problems if problem.key == own.key]:
        raise UserError("open_table.spoiled", post=post.number, line=spoiled[0].line)
    return own


def _hides_a_number(ask: "Post", posts: "Sequence[Post]") -> bool:
    """A GM who rolls with the trip's key changes trips. Under a fixed one, a roll is the reply's own."""
    from gm_assist.thread.moves import Begin
    from gm_assist.thread.record.v2.grammar import read_post

    others = {post.trip for post in posts if post.name == ask.name} - {ask.trip, None}
    opens = any(isinstance(found.item, Begin) for found in read_post(ask.body))
    return ask.trip is not None and (bool(others) or opens)


def _found(own: "OwnAsk", outcome: "Outcome | None") -> dict[str, object]:
    return {
        "subject": own.subject,
        "options": [option.label for option in own.options],
        "outcome": outcome and outcome._asdict(),
    }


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
