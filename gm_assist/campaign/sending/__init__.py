"""From an approval to the board."""
