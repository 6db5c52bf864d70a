"""The dungeon game's wording, and its binding to a thread."""
