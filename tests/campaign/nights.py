"""What the tests of bad nights share."""

from gm_assist.campaign.doing import queue
from tests.harness import explained


def play_on(table, verdict="verified"):
    """Two more results go out, and the threads are audited."""
    rolls = len(table.status["rolls"]) + 2
    table.until(
        lambda seen: (
            seen.phase == "finished" or (seen.phase == "waiting" and len(table.status["rolls"]) >= rolls)
        )
    )
    report = table.audit()
    assert (report.verdict, report.replayed) == (verdict, True), explained(report)
    return report


def lose_the_laptop(table, snapshot):
    table.home.close()
    table.home.path(table.campaign.name).unlink()
    table.campaign = table.home.restore(table.campaign.name, snapshot)


def panel(number):
    return f"　　　 ／￣￣＼\n　　 ／　 ─ 　─＼\n　　|　 （●）（●）　第{number}場だお\n　　＼　　 （__人__）"


def load(table, pages):
    with table.campaign.transaction() as tx:
        queue.add(tx, pages)


def assert_posted_once(table, pages):
    """Each page stands whole in a post of its own, in order. The record may add lines around it."""
    bodies = [f"\n{post.body}\n" for thread in table.threads() for post in thread.posts]
    found = [[page for page in set(pages) if f"\n{page}\n" in body] for body in bodies]
    assert [each for each in found if each] == [[page] for page in pages]
