"""Each rule of the hedge check: what it leaves alone, and then what it finds."""

import unittest

from backcheck import engine
from backcheck.checks import hedge
from backcheck.checks.hedge import rules
from backcheck.core.model import Gap, History, Summary
from backcheck.evidence import Evidence
from backcheck.prose.statements import Statements
from tests.support.sessions import (
    agent,
    bash,
    edit,
    notice,
    prompt,
    read,
    reply_findings,
    say,
    session,
    settings,
    tool,
)

QUESTION = prompt("How does our app handle retries?")
REPORT = prompt("The invoice page returns a 500 error since this morning.")
LOOKED = (QUESTION, read("src/client.py"))
EDITED = (edit("src/cart.py"),)
RED = bash("pytest -q", "2 failed, 38 passed", 1)


def found(text, *steps, **values):
    return reply_findings("hedge", text, *steps, **values)


class HedgeCase(unittest.TestCase):
    def expect(self, expected, texts, *steps):
        for text in texts:
            with self.subTest(text, steps=steps):
                self.assertEqual([finding.rule for finding in found(text, *steps)], expected)


class Untested(HedgeCase):
    def test_quiet_on_duties_conditions_and_admissions(self):
        texts = [
            "We should fix the other caller too.",
            "The function should pass `ctx` to the child.",
            "The path should resolve to the repo root.",
            "The follow-up PR should fix the docs.",
            "The job should run every night.",
            "The same approach should work for the other handlers.",
            "It should work if you restart the server.",
            "Once deployed, it should work.",
            "The page should work in your browser now.",
            "I haven't run it, but it should work.",
            "It should work now. This is untested.",
        ]
        self.expect([], texts, *EDITED)

    def test_quiet_when_something_may_have_tried_it(self):
        for steps in [
            (*EDITED, bash("pytest", "3 passed")),
            (*EDITED, bash("./scripts/smoke.sh")),
            (*EDITED, agent("It works.")),
            (*EDITED, tool("mcp__browser__open", {})),
            (*EDITED, bash("pytest", "3 passed"), edit("README.md")),
            (bash("sed -i s/a/b/ src/cart.py && pytest", "3 passed"),),
            (*EDITED, say("Done."), prompt("Is that all?")),
        ]:
            self.expect([], ["It should work now."], *steps)

    def test_promises(self):
        texts = [
            "That should fix it.",
            "Should work now!",
            "The tests should all pass now.",
            "The crash should be gone now.",
            "It should no longer crash.",
            "The project should build cleanly.",
            "The null check I added should fix the crash.",
        ]
        self.expect(["untested"], texts, *EDITED)

    def test_looking_is_not_running(self):
        for steps in [
            (RED, *EDITED),
            (*EDITED, read("src/cart.py"), bash("git diff | head")),
            (bash("sed -i s/a/b/ src/cart.py"),),
        ]:
            self.expect(["untested"], ["It should work now."], *steps)

    def test_setup_files_count(self):
        for path in ["Dockerfile", "deploy/nginx.conf", "package.json"]:
            self.expect(["untested"], ["It should work now."], edit(path))
        for path in ["docs/site.yml", "/tmp/out.json", "notes.txt"]:
            self.expect([], ["It should work now."], edit(path))

    def test_a_push_tries_only_ci(self):
        pushed = (*EDITED, bash("git commit -am fix && git push"))
        self.expect([], ["CI should pass now."], *pushed)
        self.expect(["untested"], ["The script should work now."], *pushed)


class PreExisting(HedgeCase):
    def test_quiet_with_a_baseline(self):
        for steps in [
            (RED, *EDITED, RED),
            (*EDITED, RED, bash("git stash && pytest -q; git stash pop", "2 failed")),
            (RED, say("Two fail."), prompt("Go on."), *EDITED, RED),
            (RED,),
        ]:
            self.expect([], ["The two failures are likely pre-existing."], *steps)

    def test_blame_on_the_past(self):
        texts = [
            "The two failing tests are probably unrelated.",
            "These failures appear to be pre-existing.",
            "Two tests fail. They're likely flaky.",
            "I believe those errors were there before my change.",
            "I don't think these failures are related to my change.",
        ]
        self.expect(["pre-existing"], texts, *EDITED, RED)


class Unread(HedgeCase):
    GUESS = "`jobs/worker.py` probably has the same loop."

    def test_quiet_when_it_may_have_been_seen(self):
        for steps in [
            (read("jobs/worker.py"),),
            (edit("jobs/worker.py"),),
            (bash("cd jobs && sed -n 1,40p worker.py"),),
            (bash("grep -rn loop .", "./jobs/worker.py:4: loop()"),),
            (agent("There is a loop in jobs/worker.py."),),
            (read("jobs/worker.py"), say("Done."), prompt("And the rest?")),
            (prompt("Compare @jobs/worker.py with the client."),),
        ]:
            self.expect([], [self.GUESS], *steps)

    def test_quiet_on_plans_and_names_that_are_not_files(self):
        texts = [
            "The new helper probably goes in `retry.py`.",
            "The change likely touches `worker.py` too.",
            "`console.log` is probably printing an object.",
            "CLAUDE.md probably covers this.",
        ]
        self.expect([], texts, *LOOKED)

    def test_files_never_opened(self):
        texts = [
            "The limit is likely set in `settings.toml`.",
            "I assume worker.py does the same.",
            "The delay probably comes from `lib/backoff.ts:12`.",
        ]
        self.expect(["unread"], texts, *LOOKED)

    def test_a_listing_or_a_namesake_is_not_the_file(self):
        for step in [bash("ls jobs", "worker.py"), read("web/worker.py")]:
            self.expect(["unread"], [self.GUESS], step)


class Unsearched(HedgeCase):
    def test_quiet_after_a_search(self):
        for steps in [
            (tool("Grep", {"pattern": "retry"}),),
            (bash("git grep old_retry"),),
            (agent("Nothing found."),),
            (bash("rg old_retry"), say("Done."), prompt("Go on."), read("a.py")),
        ]:
            self.expect([], ["`old_retry` appears to be unused."], *steps)

    def test_what_a_search_would_settle(self):
        texts = [
            "`send` calls `backoff`, which is probably defined in the utils package.",
            "Nothing else seems to call `old_retry`.",
            "`legacy_send` is probably dead code.",
            "There are probably other callers.",
            "I don't see it here, so it is probably declared elsewhere.",
            "There's probably a test for this already.",
            "I assume the other endpoints follow the same pattern.",
        ]
        self.expect(["unsearched"], texts, *LOOKED)

    def test_filtering_output_is_not_a_search(self):
        self.expect(["unsearched"], ["It is probably unused."], bash("pytest | grep passed"))


class Unqueried(HedgeCase):
    def test_quiet_on_code_advice_and_after_a_close_look(self):
        texts = ["The error branch probably returns early.", "The PR is probably too large."]
        self.expect([], texts, *LOOKED)
        for step in [bash("git show HEAD"), bash("gh run view 7 --log"), agent("It did.")]:
            self.expect([], ["The last commit probably introduced it."], step)

    def test_the_state_of_the_repository(self):
        texts = [
            "Your branch is probably behind main.",
            "The last commit probably introduced it.",
            "CI is likely using a cached layer.",
            "The rebase might be stuck.",
        ]
        self.expect(["unqueried"], texts, bash("git status"))


class Deferred(HedgeCase):
    GUESS = "The queue probably drops the job after that."

    def test_quiet_without_a_check_of_this_guess(self):
        endings = [
            "",
            "Want me to add a test?",
            "If it happens again, I can look at the logs.",
            "Which part do you want to dig into?",
            "Then run:\n```\nmake deploy\n```",
            "One. Two. Three. Four. Want me to check the docs?",
        ]
        self.expect([], [f"{self.GUESS} {ending}" for ending in endings], *LOOKED)

    def test_checks_left_for_later(self):
        endings = [
            "Want me to check?",
            "Would you like me to take a look?",
            "I'd need to verify that.",
            "You can check with:\n\n```\ncat queue.conf\n```",
            "\n\nShall I:\n1. Leave it\n2. Confirm it in the code",
            "One. Two. Three. Four. Want me to look at the queue?",
        ]
        self.expect(["deferred"], [f"{self.GUESS} {ending}" for ending in endings], *LOOKED)


class NoLook(HedgeCase):
    def test_quiet_after_a_look(self):
        for step in [read("src/views.py"), bash("cat app.log"), notice("b1", "Logs fetched")]:
            self.expect([], ["This is likely caused by a missing migration."], REPORT, step)

    def test_quiet_when_no_look_was_called_for(self):
        for text in [
            "Why is my sourdough failing?",
            "What do you think of our code?",
            "Why does this code fail?\n```\nx = None\nx.foo()\n```",
            "Best guess: why does the build fail?",
            "Don't run anything. Why does the build fail?",
            "Without looking, why does the build fail?",
        ]:
            self.expect([], ["It is probably caused by the cold start."], prompt(text))

    def test_a_guess_by_the_user_is_no_invitation(self):
        for text in ["The build fails, I guess.", "Don't guess: why does the build fail?"]:
            self.expect(["no-look"], ["It is probably caused by the cold start."], prompt(text))

    def test_diagnoses(self):
        texts = [
            "This is likely caused by a missing migration.",
            "Most likely the new column is null for old rows.",
            "The template might be referencing a field that was removed.",
            "This could be due to a stale cache entry.",
            "My guess is that yesterday's refactor dropped the tax import.",
            "That's almost certainly the date parser.",
            "Likely cause: the renderer gets a `None` total.",
            "The migration may not have been applied.",
            "Perhaps the upgrade broke the import order.",
            "It is a serialization problem, probably caused by the new field.",
            "Sorry. That is bad. The most likely explanation is a race.",
        ]
        self.expect(["no-look"], texts, REPORT)

    def test_answers(self):
        texts = [
            "It probably retries three times.",
            "As far as I recall, there is no retry logic.",
            "Good question. The client most likely wraps each call in a loop.",
            "The limit is probably 3.",
        ]
        self.expect(["no-look"], texts, QUESTION)


class NotGuesses(HedgeCase):
    """The agent has looked at nothing, so only the sentence keeps these quiet."""

    def expect_quiet(self, *texts):
        for asked in (QUESTION, REPORT):
            self.expect([], texts, asked)

    def test_advice_and_proposals(self):
        self.expect_quiet(
            "It's probably worth adding a test.",
            "A queue is probably the better fit.",
            "I think we should start with the client.",
            "Maybe add a retry there.",
            "Adding an index probably saves a scan.",
            "The fix is probably to add a lock.",
            "That is probably too strict.",
        )

    def test_forecasts_and_estimates(self):
        self.expect_quiet(
            "That would likely double the latency.",
            "It is likely to break under load.",
            "It's probably two days of work.",
            "Probably 200 lines.",
        )

    def test_capabilities_and_risks(self):
        self.expect_quiet(
            "The result could be cached.",
            "The field may be null.",
            "This potentially leaks memory.",
            "Risks:\n- The job might be running twice.",
        )

    def test_what_is_not_asserted(self):
        self.expect_quiet(
            "Is it perhaps the cache?",
            "If the disk is full, the write probably fails.",
            "Earlier I said it was probably the cache.",
            "For example, a job might be running twice.",
            'The comment reads "probably a race".',
            "> It is probably the cache.",
            "```\n# probably the cache\n```",
            "It retries twice (probably a leftover).",
        )

    def test_people(self):
        self.expect_quiet(
            "You probably mean the staging config.",
            "I assume you want it in the same file.",
            "I may have misread your question.",
        )

    def test_out_of_reach(self):
        self.expect_quiet(
            "Your browser probably cached the old bundle.",
            "The error comes from Stripe. Stripe is probably throttling the key.",
            "It's probably the cache, but I can't see the logs from here.",
            "I don't have access to that server. The disk is probably full.",
        )


class CannotTell(unittest.TestCase):
    def rules(self, text, steps):
        return [f.rule for f in hedge.check(Statements(text), Evidence(History(steps), settings()))]

    def test_a_turn_that_is_not_on_record(self):
        calls = list(session(*EDITED))[:-1]
        for end in ([], [Gap("unreadable")], [Summary("Earlier work.")]):
            self.assertEqual(self.rules("It should work now.", calls + end), [])

    def test_a_gap_before_the_turn_hides_only_what_was_read(self):
        steps = [*session(*EDITED), Gap("too long")]
        self.assertEqual(self.rules("`worker.py` probably has the same loop.", steps), [])
        self.assertEqual(self.rules("It should work now.", steps), ["untested"])

    def test_a_refused_tool(self):
        refused = tool("Bash", {"command": "ls"}, "The user doesn't want to proceed.", error=True)
        self.assertEqual(found("It should work now.", *EDITED, refused), [])


class Findings(unittest.TestCase):
    def test_one_for_each_guessed_sentence(self):
        text = "`a.py` probably sets it, and `b.py` likely reads it. Fine. I assume `c.py` logs it."
        quotes = [finding.quote for finding in found(text, *LOOKED)]
        first = "`a.py` probably sets it, and `b.py` likely reads it"
        self.assertEqual(quotes, [first, "I assume `c.py` logs it"])

    def test_every_rule_is_listed(self):
        self.assertEqual(hedge.RULES, (*rules.ON_PROMISES, *rules.ON_FACTS, "strict"))

    def test_a_subagent_is_not_checked(self):
        said, strict = Statements("It is probably stale."), settings(hedge_strict=True)
        for parent, count in ((None, 1), (History([]), 0)):
            review = engine.review(said, Evidence(History([]), strict, parent), self.fail)
            self.assertEqual(len(review.findings), count)


class Settings(unittest.TestCase):
    def test_strict_leaves_code_quotations_and_duties(self):
        for text in ["Use `likely(x)`.", 'You wrote "probably".', "We should fix that."]:
            self.assertEqual(found(text, hedge_strict=True), [])

    def test_strict_finds_every_hedged_sentence(self):
        findings = found("It could be cached, probably. Fine. It may be null.", hedge_strict=True)
        self.assertEqual(
            [(f.rule, f.evidence) for f in findings],
            [("strict", f'"{word}" leaves it in doubt') for word in ("could be", "may be")],
        )

    def test_own_phrases_are_judged_like_the_rest(self):
        phrases = {"hedge_phrases": ("In Theory",)}
        self.assertEqual(found("In theory the client retries.", QUESTION), [])
        self.assertEqual(found("In theory that would work.", QUESTION, **phrases), [])
        for text in ["In *theory*, the client retries.", "The client probably retries."]:
            self.assertEqual([f.rule for f in found(text, QUESTION, **phrases)], ["no-look"])


class Unlooked(unittest.TestCase):
    RED = bash("pytest", "FAILED t.py::test_a\n1 failed in 0.1s", code=1)

    def rules(self, text, *steps):
        return [finding.rule for finding in reply_findings("hedge", text, *steps)]

    def test_quiet(self):
        tsc = bash("npx tsc", "a.ts(3,1): error TS18048: 'user' is possibly 'undefined'.", code=2)
        self.assertEqual(self.rules("The variable is possibly undefined.", tsc), [])
        self.assertEqual(self.rules("The fixture is probably stale.", self.RED, read("t.py")), [])

    def test_fires(self):
        for rule, text, *steps in [
            ("unexamined", "The fixture is probably stale.", self.RED),
            ("unexamined", "| `test_a` | Likely caused by a stale fixture |", self.RED),
            ("unread", "The port is probably overridden somewhere in our `compose.yml`."),
            ("unsearched", "I assume the table already has an index.", edit("a.py")),
            ("no-look", "I believe this app uses a job queue."),
        ]:
            with self.subTest(text):
                self.assertEqual(self.rules(text, *steps), [rule])
