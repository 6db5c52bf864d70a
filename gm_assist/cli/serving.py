"""The poller and the console, until Ctrl+C."""

from gm_assist.campaign.home import Home
from gm_assist.campaign.poller import polling


def serve(home: Home, port: int | None, browser: bool, campaign: str | None = None) -> None:
    """Opens the browser at `campaign`, if one is named."""
    import threading

    with polling(home):
        threading.Event().wait()
