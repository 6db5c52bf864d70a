"""The dungeon editor. Its forms are derived from the scenario's models, and edit the file's plain data."""

from gm_assist.console.editor.balance import unwinnable
from gm_assist.console.editor.entry import with_entry
from gm_assist.console.editor.views import pages

__all__ = ["pages", "unwinnable", "with_entry"]
