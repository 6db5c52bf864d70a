"""The built program. With no arguments, as after a double click, it opens the console."""

import multiprocessing
import sys
import traceback
from contextlib import suppress


def run(arguments):
    """The exit code. The import is here so that its failure, too, stays on the screen."""
    try:
        from gm_assist.cli import main

        main(arguments, prog_name="gm-assist")
    except SystemExit as stop:
        return stop.code
    except Exception:
        traceback.print_exc()
        return 1


if __name__ == "__main__":
    multiprocessing.freeze_support()  # a simulation's workers start this same program
    code = run(sys.argv[1:] or ["serve"])
    if code and not sys.argv[1:]:
        print("Press Enter to close / Enter キーを押すと閉じます", file=sys.stderr)
        with suppress(EOFError, KeyboardInterrupt):
            input()
    sys.exit(code)
