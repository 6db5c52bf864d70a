"""One module a command, each defining `command`. Heavy imports go inside it, to keep --help quick."""
