"""What is said on a thread, and what it means. Pure, like the rules."""
