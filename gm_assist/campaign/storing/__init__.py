"""What is kept on disk: the store, its models and their states, backups and keys."""
