"""Anchors (安価): which replies answer the GM's question, and how they become one value."""

from gm_assist.thread.anchors.anchor import Anchor, check_anchor
from gm_assist.thread.anchors.explanation import explain
from gm_assist.thread.anchors.parser import parse_anchor
from gm_assist.thread.anchors.resolution import Resolution, resolve

__all__ = ["Anchor", "Resolution", "check_anchor", "explain", "parse_anchor", "resolve"]
