"""サタスペ: the execution phase."""
