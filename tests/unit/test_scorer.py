import unittest

from tests.accuracy.score import natural


class Scorer(unittest.TestCase):
    def test_each_label_counts_once(self):
        def finding(row, level):
            return {"uuid": row, "level": level, "file": "", "rule": "", "evidence": ""}

        findings = [finding(row, "sure") for row in "abeghz"] + [finding(r, "doubt") for r in "acf"]
        wanted = {"a b": "fire", "c": "fire", "d": "fire", "e": "quiet", "f": "quiet"}
        wanted.update(g="unclear", h="right")
        labels = [{"rows": r, "label": v, "file": "", "reason": ""} for r, v in wanted.items()]
        self.assertEqual(
            natural(findings, labels),
            {"faults": 3, "caught": 1, "doubted": 1, "missed": 1}
            | {"clean": 2, "false": 1, "doubts": 2, "unlabelled": 1},
        )
