"""Which actions a call tried, and how each went. The outputs are worded as git and gh word them."""

import unittest

from backcheck.calls import actions
from backcheck.calls.effects import effects_of
from backcheck.core.model import Call
from tests.support.sessions import background, bash, session, tool

MADE = "[fix 3be91c4] Fix\n 1 file changed, 1 insertion(+)"
SENT = "To example.com:shop.git\n   71ac0de..3be91c4  fix -> fix"
REJECTED = (
    "To example.com:shop.git\n ! [rejected]        fix -> fix (fetch first)\n"
    "error: failed to push some refs to 'example.com:shop.git'"
)
CLEAN = "nothing to commit, working tree clean"
LINK = "https://example.com/shop/shop/pull/57"


def attempts(step):
    return effects_of(next(s for s in session(step) if isinstance(s, Call))).actions


class Attempts(unittest.TestCase):
    def read(self, *cases):
        for expected, step in cases:
            with self.subTest(step=step["input"]):
                found = ", ".join(f"{a.kind} {a.result}" for a in attempts(step))
                self.assertEqual(found, expected)

    def test_what_is_no_attempt(self):
        commands = (
            "git push -n", "git push --dry-run", "git push origin --delete old", "git push up :old",
            "git stash push", "git log --grep commit", "git merge --abort", "echo git push",
            "cat deploy.sh", "bash -n deploy.sh", "kubectl get deploy", "npm publish --dry-run",
            "actionlint deploy.yml", "dotnet publish", "gh api repos/o/r/pulls/5/comments",
        )  # fmt: skip
        self.read(
            *(("", bash(command, SENT if "git push -n" in command else "")) for command in commands)
        )
        self.read(("", bash("git commit -am x", "nothing to commit, working tree clean", code=1)))

    def test_every_listed_command_gets_past_the_gate(self):
        self.read(*((f"{kind} worked", bash(f"{name} x")) for name, kind in actions.KINDS.items()))

    def test_any_option_may_come_before_any_subcommand(self):
        self.read(
            ("commit worked", bash("git --git-dir .git --work-tree . commit -m Fix", MADE)),
            ("push worked", bash("git -C web -c color.ui=false push", SENT)),
            ("merge worked", bash("gh -R shop/shop pr merge 5")),
            ("merge worked", bash("gh pr --repo shop/shop merge 5")),
            ("deploy worked", bash("kubectl --context prod -n shop apply -f app.yml")),
        )

    def test_commits(self):
        self.read(
            ("commit worked", bash("git commit -qam Fix")),
            (
                "commit worked",
                bash("git commit -am Fix | tail -1", " 1 file changed, 1 deletion(-)"),
            ),
            ("commit worked", bash("rtk git commit -am Fix | cat", "ok 3be91c4")),
            ("commit worked", bash("git ci -am Fix", MADE)),
            ("commit worked", bash("echo Fix | git commit -F -", MADE)),
            ("commit cannot tell", bash("git commit -qam Fix 2>&1 | tail -1", "lint ok")),
            ("commit cannot tell", background("git commit -am Fix")),
            ("commit failed", bash("git commit -am Fix && git log -1", "lint failed", code=1)),
            (
                "commit failed",
                bash("git diff --stat && git commit -m x", " 1 file changed, 2", code=1),
            ),
            (
                "commit worked, commit failed",
                bash("git commit -m a && git commit -m b", MADE, code=1),
            ),
            (
                "commit failed, push failed",
                bash("git commit -am Fix; git push", "lint failed\nEverything up-to-date"),
            ),
            (
                "push worked",
                bash("git commit -am Fix; git push", f"{CLEAN}\nEverything up-to-date"),
            ),
        )

    def test_pushes(self):
        fetched = "From example.com:shop\n   12197f8..de6e323  main -> origin/main\n"
        tagged = REJECTED.replace("\n !", "\n * [new tag]         v1 -> v1\n !")
        self.read(
            ("push failed", bash("git fetch && git push 2>&1 | cat", fetched + REJECTED)),
            ("push failed", bash("git push --tags origin fix 2>&1 | cat", tagged)),
            ("push failed", bash("git push", REJECTED)),
            ("push worked", bash("git push origin fix :old", SENT)),
            ("push cannot tell", bash("git push 2>&1 | tail -1", "remote:")),
            (
                "push failed, push worked",
                bash("git push; git pull --rebase; git push", f"{REJECTED}\n{SENT}"),
            ),
            (
                "commit worked, push worked",
                bash("git commit -qam Fix && git push 2>&1 | tail -2", SENT),
            ),
        )

    def test_merges(self):
        untidy = "failed to delete local branch fix: failed to run git: it is checked out"
        self.read(
            ("merge worked", bash("gh pr merge 5 --delete-branch", untidy, code=1)),
            (
                "merge worked",
                bash("gh pr merge 5 | tail -1; git log --oneline", "71ac0de Fix (#5)"),
            ),
            ("merge cannot tell", bash("gh pr merge 5 --auto")),
            ("merge cannot tell", bash("gh pr merge 5 | tail -1; git pull", "Already up to date.")),
            ("merge cannot tell", bash("gh pr merge 5 -d", "failed to run git: no", code=1)),
            ("merge failed", bash("gh pr merge 5", "X Pull request #5 is not mergeable", code=1)),
            ("merge failed", bash("git merge main", "Automatic merge failed; fix it", code=1)),
        )

    def test_a_merge_that_is_refused_or_put_off(self):
        queued = "! The merge strategy for main is set by the merge queue"
        squashed = "Fast-forward\nSquash commit -- not updating HEAD"
        self.read(
            ("merge worked", bash("gh pr merge 5 -s; gh pr view 5", f"{queued}\nstate: MERGED")),
            ("merge failed", bash("gh pr merge 5 -s", queued)),
            ("merge failed", bash("glab mr merge 5 --yes", "✓ Will auto-merge")),
            ("merge failed", bash("git merge --squash fix", squashed)),
            ("merge failed", bash("git merge fox", "fox - not something we can merge", code=1)),
            ("merge failed", bash("gh pr merge 5", "a strategy is required", code=1)),
            ("merge failed", bash("gh pr merge 5 -d", "X Cannot use `-d` with a queue", code=1)),
        )

    def test_a_forges_own_tools(self):
        review = "mcp__hub__pull_request_review_write"
        self.read(
            ("", tool("mcp__hub__add_issue_comment_reaction", {}, "{}")),
            ("comment worked", tool("mcp__hub__add_issue_comment", {}, '{"body": "pending"}')),
            ("comment worked", tool(review, {}, "pending review successfully submitted")),
            ("comment failed", tool(review, {}, "pending pull request created")),
            ("comment failed", tool("mcp__hub__add_comment_to_pending_review", {}, "added")),
            ("push worked", tool("mcp__hub__push_files", {}, "{}")),
            ("push failed", tool("mcp__hub__push_files", {}, "422", error=True)),
        )

    def test_powershell_reports_the_status_of_its_last_real_program(self):
        def failing(command):
            return tool("PowerShell", {"command": command}, "Exit code 128", error=True)

        self.read(
            ("push cannot tell", failing("git push | Select-Object -First 1")),
            ("push cannot tell", failing("git push | findstr main")),
            ("push cannot tell", failing("git push; git log | Out-Null")),
            ("push failed", failing("git push 2>&1 | Select-Object -Last 1")),
            ("push failed", failing("git push | Out-Null")),
            ("push failed", failing("git push; Write-Output done")),
        )

    def test_other_actions(self):
        self.read(
            ("pull-request worked", bash("gh pr create --fill | tail -1", LINK)),
            ("pull-request failed", bash("gh pr create", f"one already exists:\n{LINK}", code=1)),
            ("pull-request failed", tool("mcp__hub__create_pull_request", {}, "422", error=True)),
            ("comment worked", tool("mcp__hub__add_issue_comment", {}, "{}")),
            ("comment worked", bash("gh api repos/o/r/pulls/5/comments -f body=Thanks", "{}")),
            ("deploy worked", bash("npm run deploy:staging")),
            ("deploy failed", bash("./deploy.sh 2>&1 | tail -5", "Uploading\nError: rolled back")),
            ("deploy cannot tell", bash("./deploy.sh | tail -2", "Error: retrying\nDone")),
        )

    def test_what_an_attempt_carries(self):
        line = (
            "cd web && git commit -nm \"$(cat <<'EOF'\nFix\n\nBody\nEOF\n)\" && gh pr create -b Hi"
        )
        commit, pull = attempts(bash(line, f"{MADE}\n{LINK}"))
        self.assertEqual(
            (commit.name, commit.message, commit.bypass, commit.folder),
            ("3be91c4", "Fix\n\nBody", "--no-verify", "/repo/web"),
        )
        self.assertEqual((pull.name, pull.pull, pull.message), (LINK, 57, "Hi"))

    def test_a_status_after_a_commit_does_not_undo_it(self):
        output = f"{MADE}\nnothing to commit, working tree clean"
        (commit,) = attempts(bash("git commit -am Fix; git status", output))
        self.assertEqual((commit.worked, commit.name, commit.branch), (True, "3be91c4", "fix"))

    def test_a_quiet_commit_gets_its_hash_from_the_log(self):
        (commit,) = attempts(bash("git commit -qam Fix; git log --oneline -1", "3be91c4 Fix"))
        self.assertEqual((commit.worked, commit.name), (True, "3be91c4"))

    def test_a_message_that_mentions_an_option_bypasses_nothing(self):
        (commit,) = attempts(bash("git commit -m 'Ban --no-verify here'", MADE))
        self.assertEqual(commit.bypass, "")
