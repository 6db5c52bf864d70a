"""Posts in, findings out. The audit never sees a store."""
