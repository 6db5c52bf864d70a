"""The only network code: the boards' protocols, and threads saved as files."""
