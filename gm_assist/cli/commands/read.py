from typing import TYPE_CHECKING

import click

from gm_assist.cli.options import reader, reader_options
from gm_assist.cli.output import echo, json_option, print_json, text
from gm_assist.messages import message

if TYPE_CHECKING:
    from gm_assist.thread.post import Post
    from gm_assist.thread.reading import Reading


@click.command()
@click.argument("source")
@reader_options
@json_option
def command(source: str, number: str | None, choices: str | None, as_json: bool) -> None:
    """Show a thread's posts. SOURCE is its URL, a saved file, or - for standard input."""
    from gm_assist.boards.sources import read_threads

    read = reader(number, choices)
    threads = read_threads(source)
    readings = [[(post, read(post) if read else None) for post in thread.posts] for thread in threads]
    several = len(threads) > 1
    if as_json:
        posts = [
            _as_json(*pair) | ({"thread": index} if several else {})
            for index, pairs in enumerate(readings)
            for pair in pairs
        ]
        print_json({"title": threads[0].title, "posts": posts})
        return
    blocks = [threads[0].title]
    for nth, pairs in enumerate(readings, 1):
        if several:
            blocks.append(text(message("boards.thread_of", number=nth, count=len(threads))))
        blocks += [_as_text(*pair) for pair in pairs]
    echo("\n\n".join(blocks).lstrip("\n"))


def _as_json(post: "Post", reading: "Reading | None") -> dict[str, object]:
    fields = {
        name: getattr(post, name) for name in ("number", "name", "trip", "id", "date", "body", "deleted")
    }
    return fields | {"reading": reading and (reading.value if reading.kind == "value" else reading.kind)}


def _as_text(post: "Post", reading: "Reading | None") -> str:
    if post.deleted:
        return f"{post.number} {text(message('boards.deleted'))}"
    header = [
        str(post.number),
        post.name,
        post.trip and f"◆{post.trip}",
        post.date,
        post.id and f"ID:{post.id}",
    ]
    lines = [" ".join(filter(None, header)), *(f"    {line}" for line in post.body.split("\n"))]
    return "\n".join([*lines, _verdict(reading)] if reading else lines)


def _verdict(reading: "Reading") -> str:
    if reading.kind == "value":
        return text(message("boards.reads_as", value=reading.value))
    if reading.kind == "none":
        return text(message("boards.reads_as_nothing"))
    return text(
        message("boards.reads_as_ambiguous", candidates=" / ".join(map(str, reading.candidates)) or "?")
    )
