"""The fast unit tests, which the install scripts run first: `python3 -m unittest tests.quick`."""

from tests import ROOT


def load_tests(loader, _tests, _pattern):
    return loader.discover(str(ROOT / "tests" / "unit"), top_level_dir=str(ROOT))
