"""Makes the checkout's `backcheck` importable, so that `python3 -m unittest` needs no install."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "lib"))
