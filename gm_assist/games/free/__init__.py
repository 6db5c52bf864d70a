"""The open table: no scenario, and whatever the GM types."""
