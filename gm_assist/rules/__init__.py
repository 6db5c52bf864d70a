"""The games. Pure: no clock, random source, file, network, database or post wording."""
