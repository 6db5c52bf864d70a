import click


@click.command("queue")
@click.argument("name")
@click.option("--drop", type=int, multiple=True, metavar="N", help="Take page N out of the queue.")
@click.option("--clear", is_flag=True, help="Take every page out.")
@click.option("--move", type=(int, int), metavar="N TO", help="Make page N the TOth.")
def command(name: str, drop: tuple[int, ...], clear: bool, move: tuple[int, int] | None) -> None:
    """List the pages that have not gone out. Numbers are those of the list before any change."""
    from gm_assist.campaign.doing import queue
    from gm_assist.cli.campaigns import open_home
    from gm_assist.cli.output import echo, say
    from gm_assist.messages import UserError
    from gm_assist.thread.open_table.art import words_of

    with open_home().open(name).transaction() as tx:
        ids = {number: page.id for number, page in enumerate(tx.store.pages(), 1)}
        for number in {*drop, *(move or ())} - ids.keys():
            raise UserError("cli.no_such_page", number=number, count=len(ids))
        if move:
            queue.move(tx, ids[move[0]], move[1] - 1)
        # Last first, so that no page takes the draft's place only to be dropped.
        for number in sorted(ids if clear else set(drop), reverse=True):
            queue.drop(tx, ids[number])
        pages = tx.store.pages()
    for number, page in enumerate(pages, 1):
        words = " ".join(word for line in page.text.split("\n") for word in words_of(line).split())
        echo(f"{number:4}  {f'[選択肢:{page.option}] ' if page.option else ''}{words[:40]}")
    if not pages:
        say("cli.no_pages")
