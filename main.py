"""Starts the IRL Workbench window."""

import sys

from irl_gui.app import main

if __name__ == "__main__":
    sys.exit(main())
