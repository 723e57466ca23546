"""Lets the hook scripts of a wheel run under `python -I -S`, which hides site-packages.

They import `backcheck` from the `lib` folder beside `hooks`. A wheel has this file there.
"""

import os
import sys

sys.path[0] = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
del sys.modules[__name__]
__import__(__name__)
sys.path.append(sys.path.pop(0))  # so that nothing in site-packages shadows the standard library
