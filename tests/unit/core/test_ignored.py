import unittest

from backcheck.core.paths import is_ignored


class Ignored(unittest.TestCase):
    def test_every_usual_spelling_of_a_folder(self):
        spellings = r"""notebooks notebooks/ /notebooks ./notebooks .\notebooks notebooks\
            notebooks/* notebooks/** **/notebooks **/notebooks/** **\notebooks\** note*s"""
        for pattern in spellings.split():
            with self.subTest(pattern):
                self.assertTrue(is_ignored("notebooks/a.py", (pattern,)))
                self.assertTrue(is_ignored("lab/notebooks/old/a.py", ("other", pattern)))
                self.assertFalse(is_ignored("my-notebooks/a.py", (pattern,)))
                self.assertFalse(is_ignored("notebooks.py", (pattern,)))

    def test_globs(self):
        for pattern, path, matches in [
            ("*.snap", "ui/a.snap", True),
            ("*.snap", "ui/a.snapshot", False),
            ("src/**/gen", "src/gen/a.py", True),
            ("src/**/gen", "src/x/y/gen/a.py", True),
            ("src/**/gen", "lib/gen/a.py", False),
            ("v[12]", "v2/a.py", True),
            ("odd[", "odd[/a.py", True),
            ("./", "a.py", False),
            ("[" * 500, "a.py", False),
            ("*a" * 250, "a" * 200, False),
        ]:
            with self.subTest(pattern=pattern[:20], path=path[:20]):
                self.assertEqual(is_ignored(path, (pattern,)), matches)

    def test_an_accent_matches_however_it_is_written(self):
        self.assertTrue(is_ignored("cafe\u0301/a.py", ("caf\u00e9",)))
        self.assertTrue(is_ignored("caf\u00e9/a.py", ("cafe\u0301",)))
