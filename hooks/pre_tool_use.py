"""PreToolUse: nudge an agent that is going in circles."""

import os
import sys

sys.path.insert(0, os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "lib"))

from backcheck.hook import main

main("call")
os._exit(0)  # nothing is left to flush, and unloading the modules takes time
