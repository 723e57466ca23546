"""Restoring transcripts from a clone, finding labels in them, and fitting the model."""

import contextlib
import io
import json
import shutil
import subprocess
import tempfile
import unittest
from itertools import chain
from pathlib import Path

from backcheck.prose.guesses.reader import MAY_BE_FOUNDED, MODEL, WEIGHTS
from tests.support.sessions import Writer, prompt, read, say
from tests.training import pointers, restore, train

GUESS = "The zebra cache in /home/ana/shop is probably stale."
ADVICE = "A walrus is probably nicer."


def quietly(main, *arguments):
    out = io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(out):
        status = main([str(argument) for argument in arguments])
    return status, out.getvalue()


class Pointers(unittest.TestCase):
    def test_a_span_from_a_scrubbed_copy_resolves_in_the_original(self):
        text = "{0} has /home/{1}/x.\n直しました。原因は{1}/a.pyでしょう。It is {0}, probably."
        copy, original = text.format("REDACTED", "dev"), text.format("a@example.com", "someone")
        for start, end in (("原因", "でしょう。"), ("It is", "probably.")):
            places = [(t.index(start), t.index(end) + len(end)) for t in (copy, original)]
            self.assertEqual(
                pointers.offsets(original, pointers.span_of(copy, *places[0])), places[1]
            )

    def test_a_span_does_not_resolve_in_other_text(self):
        span = pointers.span_of(GUESS, 0, len(GUESS))
        for text in ("", ADVICE, f"Well then. {GUESS}"):
            self.assertIsNone(pointers.offsets(text, span))

    def test_each_label_is_known_and_points_at_a_source(self):
        files = set(map(pointers.file_of, pointers.read(pointers.HERE / "sources.jsonl")))
        known = {*train.IN_A_TURN, *train.BY_WORDING, train.HOLDS_A_GUESS, train.MAY_HOLD_ONE}
        labels = pointers.read(pointers.HERE / "labels.jsonl")
        self.assertLessEqual(set(map(pointers.file_of, labels)), files)
        self.assertEqual({label["label"] for label in labels}, known)


class Fitting(unittest.TestCase):
    def test_a_feature_needs_several_owners(self):
        shared = [train.Example(owner, {"word: shared"}, (3, 0)) for owner in "abc"]
        private = [train.Example(owner, {"word: private"}, (3, 0)) for owner in "aabb"]
        against = [train.Example(owner, {"word: harmless"}, (0, 3)) for owner in "abc"]
        weights = train.fit(shared + private + against)
        self.assertEqual(set(weights), {"word: shared", "word: harmless"})
        self.assertGreater(weights["word: shared"], 0)
        self.assertEqual(weights["word: harmless"], -weights["word: shared"])

    def test_the_threshold_lets_only_a_share_of_the_replies_through(self):
        weights = {"a": 300, "b": 200, "c": 100}
        founded = [train.Final("ana", [{name, MAY_BE_FOUNDED}]) for name in weights]
        finals = [*founded, train.Final("bo", [{"c"}]), *[train.Final("bo", [])] * 6]
        for share, bar in ((0, 300), (0.1, 300), (0.2, 200), (0.35, 100), (0.4, 0)):
            raised = train.with_threshold(weights, finals, share)
            self.assertEqual(raised, {**weights, MAY_BE_FOUNDED: -bar})

    def test_an_owner_left_out_moves_neither_weights_nor_threshold(self):
        examples = [train.Example(owner, {"word: a"}, (3, 0)) for owner in "abcd"]
        finals = [train.Final("a", []), train.Final("d", [{"word: a", MAY_BE_FOUNDED}])]
        left_out = train.trained(examples, finals, 0, without="d")
        self.assertEqual(left_out, train.trained(examples[:3], finals[:1], 0))
        self.assertNotEqual(left_out, train.trained(examples[:3], finals, 0))

    def test_the_shipped_file_is_as_the_trainer_writes_it(self):
        self.assertEqual(train.as_file(WEIGHTS), Path(MODEL).read_bytes())


@unittest.skipUnless(shutil.which("git"), "needs git")
class FromClones(unittest.TestCase):
    """Four owners publish a transcript each, on a branch that a plain clone would not check out."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.root = Path(scratch.name)
        sources, labels = zip(*map(self.publish, ("ana", "bo", "cy", "di")))
        for name, rows in (("sources", sources), ("labels", chain(*labels))):
            (self.root / name).write_text("".join(json.dumps(row) + "\n" for row in rows))

    def publish(self, owner):
        repo = self.root / "host" / owner / "shop"
        text = f"{GUESS} {ADVICE}"
        writer = Writer(repo / "full.jsonl").play(prompt("Why?"), read("a.py"), say(text))

        def git(*arguments):
            command = ["git", "-C", repo, "-c", "user.name=x", "-c", "user.email=x", *arguments]
            return subprocess.run(
                command, capture_output=True, text=True, check=True
            ).stdout.strip()

        git("init")
        git("checkout", "-b", "transcripts")
        git("add", ".")
        git("commit", "--no-gpg-sign", "-m", "Keep a session")
        source = {"repo": f"{owner}/shop", "blob": git("rev-parse", "HEAD:full.jsonl")}
        places = [
            ("guess", 0, len(GUESS)),
            ("opinion", len(GUESS) + 1, len(text)),
            (train.HOLDS_A_GUESS, 0, len(text)),
        ]
        return {**source, "commit": git("rev-parse", "HEAD")}, [
            {**source, "row": writer.parent, "span": pointers.span_of(text, *at), "label": label}
            for label, *at in places
        ]

    def restore(self, *flags):
        folders = (self.root / "clones", self.root / "out")
        return quietly(restore.main, *folders, "--sources", self.root / "sources", *flags)

    def train(self, *flags):
        files = ("--labels", self.root / "labels", "--output", self.root / "weights.json")
        return quietly(train.main, self.root / "out", *files, "--share", 1, *flags)[1]

    def test_without_clones_nothing_is_restored_or_written(self):
        status, said = self.restore()
        self.assertEqual(status, 1)
        self.assertIn("0 of 4 transcripts", said)
        with self.assertRaisesRegex(SystemExit, "Restore the rest"):
            self.train()
        self.assertFalse((self.root / "weights.json").exists())

    def test_from_fetching_to_weights_and_figures(self):
        self.assertEqual(self.restore("--fetch", "--host", self.root / "host")[0], 0)
        self.assertIn(json.dumps(GUESS), self.train("--sentences"))
        self.assertIn("12 of 12 labels", self.train())
        first = (self.root / "weights.json").read_bytes()
        self.assertGreater(json.loads(first)["word: zebra"], 0)
        self.assertLess(json.loads(first)["word: walru"], 0)
        self.train()
        self.assertEqual((self.root / "weights.json").read_bytes(), first)
        shipped = dict(WEIGHTS)
        self.assertIn("replies with a guess: 4 of 4 found", self.train("--report"))
        self.assertEqual(WEIGHTS, shipped)
