"""`python3 -m backcheck`."""

import sys

from backcheck.cli import main

sys.exit(main())
