"""A board on loopback and bot players, for the demo, rehearsals and tests."""
