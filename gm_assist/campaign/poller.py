"""Polls every campaign when it is due, and sends what is approved."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC

from apscheduler.schedulers.background import BackgroundScheduler
from filelock import FileLock, Timeout

from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.home import Home
from gm_assist.campaign.listening import listen
from gm_assist.campaign.outbox import deliver
from gm_assist.messages import UserError

TICK = 0.5  # seconds. Due times are in the stores, because a scheduler is not woken when a laptop is.


def poll(campaign: Campaign, patient: bool = True) -> None:
    listen(campaign)
    deliver(campaign, patient)


def tick(home: Home) -> None:
    for name in home.names():
        with suppress(UserError):  # kept as the campaign's trouble or notice, or met again on opening it
            _serve(home.open(name))


def _serve(campaign: Campaign) -> None:
    with campaign.desk() as desk:
        progress, part = desk.progress, desk.next_part
        clock_set_back = desk.now < progress.tried_at
        sendable = progress.signpost or (part is not None and part.state == "approved")
    if not progress.finished and (desk.now >= progress.next_poll or clock_set_back):
        poll(campaign, patient=False)
    elif sendable:
        deliver(campaign, patient=False)


@contextmanager
def polling(home: Home) -> Iterator[None]:
    """Poll in the background. Refuses to be the second copy of the program on one home."""
    try:
        lock = FileLock(home.folder() / "serve.lock").acquire(timeout=0)
    except Timeout:
        raise UserError("campaign.already_serving", path=home.root) from None
    logging.getLogger("apscheduler.scheduler").setLevel(logging.ERROR)  # a slow board makes ticks skip
    scheduler = BackgroundScheduler(timezone=UTC)
    scheduler.add_job(
        tick, "interval", [home], seconds=TICK, timezone=UTC, misfire_grace_time=None, coalesce=True
    )
    with lock:
        scheduler.start()
        try:
            yield
        finally:
            scheduler.shutdown()
