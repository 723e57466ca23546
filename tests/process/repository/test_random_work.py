"""After random work in a real repository, the ledger says what a full hash of the tree says."""

import hashlib
import json
import random
import re

from tests.support.shop import TESTS, ShopCase

NAMES = ["shop/tax.py", "shop/a.py", "shop/é b.py", "data/x.json", "build/out.py", "README.md"]


def some_command(chance):
    one, other = (f"'{name}'" for name in chance.sample(NAMES, 2))
    return "mkdir -p data build; " + chance.choice(
        [
            f"echo 'RATE = 0.{chance.choice('25')}' > {one}",
            f"echo 'RATE = 0.{chance.choice('25')}' > {one}",
            f"mv {one} {other}",
            f"cp -p {one} {other}",
            f"rm {one}",
            f"touch {one}",
            f"git add {one}",
            "git stash -u",
            "git stash pop",
            "git add -A; git commit -m Work",
            f"git checkout -- {one}",
            "git reset --hard",
            f"git switch -c b{chance.randrange(3)}",
            f"git switch {chance.choice(['main', 'b0', 'b1', 'b2'])}",
        ]
    )


class RandomWork(ShopCase):
    def hashes(self):
        names = self.user("git ls-files -z -co --exclude-standard").split("\0")[:-1]
        paths = (self.project / name for name in names)
        return {
            str(path.relative_to(self.project)): hashlib.sha256(path.read_bytes()).digest()
            for path in paths
            if path.is_file()
        }

    def shown(self, *words):
        return json.loads(self.backcheck(*words, "--json").stdout)

    def test_the_files_and_the_state_of_the_tests_are_exact(self):
        chance, runs, states = random.Random(19), [], set()
        for number in range(40):
            commands = [some_command(chance) for _ in range(chance.randint(1, 3))]
            with self.subTest(number, commands=commands):
                before = self.hashes()
                self.agent.ask()
                for command in commands:
                    self.agent.run(command)
                now = self.hashes()
                code = {name: digest for name, digest in now.items() if name != "README.md"}
                if chance.random() < 0.3:
                    runs.append((code, "FAILED" not in self.agent.run(TESTS).stdout))
                said = self.agent.answer("It fails, or it does not.").get("systemMessage", "")
                changed = {name for name in {*before, *now} if before.get(name) != now.get(name)}
                counted = re.search(r"(\S+) files? changed", said)
                if counted or not re.search("git (stash|switch|reset)", " ".join(commands)):
                    self.assertEqual(counted[1] if counted else "0", str(len(changed)), said)
                rows = [row["state"] for row in self.shown("status")["checks"]]
                self.assertEqual(rows, expected(runs[-5:], code))
                states.update(rows)
        self.assertEqual((states, self.logged()), ({"passed", "failed", "not rerun"}, []))


def expected(runs, code):
    """The last result on these very bytes; with none, a failure stays and a pass is outdated."""
    if same := [passed for files, passed in runs if files == code]:
        return ["passed" if same[-1] else "failed"]
    return ["not rerun" if passed else "failed" for _, passed in runs[-1:]]
