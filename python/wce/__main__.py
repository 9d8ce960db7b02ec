"""Starts the command."""

import gc
import signal


def main() -> None:
    # Nothing needs cleaning up yet, so Ctrl-C may end the imports without a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Looking for garbage among the imports' objects would only slow the start and the end.
    gc.disable()
    from wce import cli

    gc.freeze()
    gc.enable()
    cli.main()


if __name__ == "__main__":
    main()
