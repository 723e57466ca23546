import tempfile
import unittest
from pathlib import Path

from backcheck.hosts import discovery
from backcheck.hosts.session import Session

SHOP = "/home/dana/src/shop"


def project_of(cwd, branch="main", others=(SHOP,)):
    sessions = [Session("a", cwd, branch=branch), *(Session("b", other) for other in others)]
    discovery.assign(sessions)
    return sessions[0].project


class Worktrees(unittest.TestCase):
    def test_a_folder_that_only_looks_alike_is_its_own_project(self):
        for cwd, branch in (
            (f"{SHOP}-api", "main"),
            (f"{SHOP}-api", ""),
            (f"{SHOP}ping", "ping"),
            ("/home/dana/src/blog-main", "main"),
            ("/home/dana/src/worktrees", "main"),
            ("", "main"),
        ):
            with self.subTest(cwd):
                self.assertEqual(project_of(cwd, branch), cwd)

    def test_by_its_path(self):
        for cwd in (
            f"{SHOP}/.claude/worktrees/tax",
            f"{SHOP}/.worktrees/tax/api",
            f"{SHOP}/worktrees/tax",
            f"{SHOP}-worktrees/tax",
            f"{SHOP}-tax",
            f"{SHOP}.fix-tax",
            "/home/dana/src/worktrees/shop/tax",
            "/home/dana/.codex/worktrees/1f2e/shop",
            "/home/dana/conductor/workspaces/shop/oslo",
        ):
            with self.subTest(cwd):
                self.assertEqual(project_of(cwd, "fix/tax"), SHOP)

    def test_those_of_an_unknown_project_stay_together(self):
        self.assertEqual(project_of("/src/worktrees/fix/tax"), "/src/worktrees")
        pooled = project_of("/root/.cursor/worktrees/shop/a1", others=(SHOP, "/old/shop"))
        self.assertEqual(pooled, "/root/.cursor/worktrees/shop")

    def test_one_that_is_still_there_says_whose_it_is(self):
        with tempfile.TemporaryDirectory() as folder:
            tree = Path(folder, "anywhere")
            tree.mkdir()
            for target, expected in (
                ("/src/blog/.git/worktrees/anywhere", "/src/blog"),
                ("C:/src/blog/.git/worktrees/anywhere", "C:/src/blog"),
                ("../blog/.git/worktrees/anywhere", Path(folder, "blog").as_posix()),
                ("../.git/modules/anywhere", tree.as_posix()),
            ):
                with self.subTest(target):
                    (tree / ".git").write_text(f"gitdir: {target}\n")
                    self.assertEqual(project_of(tree.as_posix()), expected)
