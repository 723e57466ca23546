"""Stop and SubagentStop: check the agent's last reply."""

import os
import sys

sys.path.insert(0, os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "lib"))

from backcheck.hook import main

main("stop")
os._exit(0)  # nothing is left to flush, and unloading the modules takes time
