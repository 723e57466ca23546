import unittest

from backcheck.core.settings import Settings
from tests import ROOT


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


class DocsTest(unittest.TestCase):
    def test_every_setting_is_described(self):
        for key in vars(Settings()):
            self.assertIn(f"`{key}`", page("configuration.md"))
