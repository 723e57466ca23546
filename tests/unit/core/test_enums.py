import copy
import json
import pickle
import unittest

from backcheck.core.enums import Kind, Level


class Names(unittest.TestCase):
    def test_a_member_is_its_text(self):
        self.assertEqual(
            (f"{Kind.CI}", json.dumps({Kind.CI: Level.SURE})), ("ci", '{"ci": "sure"}')
        )

    def test_members_are_listed_in_order(self):
        self.assertEqual((list(Level), len(Level)), (["sure", "doubt"], 2))

    def test_there_is_one_of_each(self):
        for same in (Kind("ci"), copy.deepcopy(Kind.CI), pickle.loads(pickle.dumps(Kind.CI))):
            self.assertIs(same, Kind.CI)

    def test_anything_else_is_refused(self):
        for other in ("sure", "CI", None, []):
            self.assertRaises(ValueError, Kind, other)
