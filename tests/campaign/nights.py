"""What the tests of bad nights share."""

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


def lose_the_laptop(table, snapshot, **named):
    table.home.close()
    table.home.path("demo").unlink()
    table.campaign = table.home.restore("demo", snapshot, **named)
