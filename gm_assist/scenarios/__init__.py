"""Scenario files: finding, reading and checking them."""
