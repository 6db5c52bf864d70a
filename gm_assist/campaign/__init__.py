"""A running campaign. The only code that writes to a store or posts to a board."""
