"""Starts the command."""

import signal


def main() -> None:
    # Nothing needs cleaning up yet, so Ctrl-C may end the imports without a traceback.
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    from wce import cli

    signal.signal(signal.SIGINT, handler)
    cli.main()


if __name__ == "__main__":
    main()
