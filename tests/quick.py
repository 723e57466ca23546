"""The fast unit tests, which the install scripts run first: `python3 -m unittest tests.quick`."""

import unittest

from tests import ROOT

PATTERNS = ("test_*.py", "checks/**/test_*.py", "runners/**/test_*.py")


def load_tests(loader, _tests, _pattern):
    paths = sorted(path for pattern in PATTERNS for path in (ROOT / "tests").glob(pattern))
    names = (".".join(path.relative_to(ROOT).with_suffix("").parts) for path in paths)
    return unittest.TestSuite(map(loader.loadTestsFromName, names))
