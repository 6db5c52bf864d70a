"""The local web pages: thin views over `campaign`."""

from gm_assist.console.app import create_app

__all__ = ["create_app"]
