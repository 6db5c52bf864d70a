"""The dungeon game's rules."""
