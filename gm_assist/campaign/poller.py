"""Polls every campaign when it is due, and sends what is approved."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.home import Home
from gm_assist.campaign.reading.fetching import read_thread
from gm_assist.campaign.sending.outbox import deliver, has_mail
from gm_assist.messages import UserError

TICK = 0.5  # seconds. Due times are in the stores, so a laptop that wakes, or whose clock is set, goes on.


def poll(campaign: Campaign, patient: bool = True) -> None:
    read_thread(campaign)
    deliver(campaign, patient)


def tick(home: Home) -> None:
    for name in home.names():
        try:
            _serve(home.open(name))
        except UserError:
            pass  # kept as the campaign's trouble or notice, or met again on opening it
        except Exception:  # one fault must not end the evening's polling, nor another campaign's
            logging.getLogger(__name__).exception("polling failed")


def _serve(campaign: Campaign) -> None:
    with campaign.transaction() as tx:
        polling, part, sendable = tx.progress.polling, tx.next_part, has_mail(tx)
        is_sent = part is not None and part.state in ("sending", "posted")
        is_watched = tx.progress.standing != "finished" and (is_sent or not polling.offline)
    if is_watched and not polling.tried_at <= tx.now < polling.next:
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
    stop = threading.Event()

    def run() -> None:
        while not stop.wait(TICK):
            with suppress(OSError):  # the folder is on a drive that has gone for the moment
                tick(home)

    poller = threading.Thread(target=run, daemon=True)
    with lock:
        poller.start()
        try:
            yield
        finally:
            stop.set()
            poller.join()
