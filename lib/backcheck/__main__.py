"""`python3 -m backcheck`, or `python3 path/to/backcheck` where it is not installed."""

import os
import sys

if not __package__:
    # Python has put this folder first on the path, where our modules would shadow others.
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path = [os.path.dirname(here), *(p for p in sys.path if os.path.abspath(p) != here)]

from backcheck.cli import main

sys.exit(main())
