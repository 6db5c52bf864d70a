"""Reports as single HTML files: light and dark, with no script and nothing to fetch."""

from gm_assist.reports.page import render_page

__all__ = ["render_page"]
