"""The `pmmlc` command, which is the native program beside this file."""

import os
import signal
import sys


def main() -> None:
    # Python ignores this, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(os.path.join(os.path.dirname(__file__), "pmmlc"), ["pmmlc", *sys.argv[1:]])


if __name__ == "__main__":
    main()
