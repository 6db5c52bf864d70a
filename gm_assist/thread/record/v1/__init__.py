"""Record 1: every post ends in a signature of its `▼` and `◇` lines, and a seal binds each key."""
