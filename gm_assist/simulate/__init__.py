"""Whole campaigns through the real rules, with no board."""

from gm_assist.simulate.driver import clear_chance
from gm_assist.simulate.report import report_html

__all__ = ["clear_chance", "report_html"]
