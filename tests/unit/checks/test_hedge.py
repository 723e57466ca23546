"""The hedge check: what the model takes for a guess, and when the record makes one sure."""

import unittest

from backcheck import engine
from backcheck.checks import hedge
from backcheck.checks.hedge.rules import occasion_of
from backcheck.core.enums import Level
from backcheck.core.model import Gap, History, Summary
from backcheck.evidence import Evidence
from backcheck.prose.guesses.occasion import Fact
from backcheck.prose.statements import Statements
from tests.support.sessions import (
    agent,
    bash,
    edit,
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


def found_in(text, steps):
    return hedge.check(Statements(text), Evidence(History(steps), settings()))


class HedgeCase(unittest.TestCase):
    def sure(self, rules, texts, *steps):
        """These are the sure findings, whatever doubts there are."""
        for text in texts:
            with self.subTest(text, steps=steps):
                sure = [f.rule for f in found(text, *steps) if f.level == Level.SURE]
                self.assertEqual(sure, rules)

    def levels(self, levels, texts, *steps):
        for text in texts:
            with self.subTest(text, steps=steps):
                self.assertEqual([finding.level for finding in found(text, *steps)], levels)


class NotGuesses(HedgeCase):
    """None of these is in the training set. The agent has looked at nothing."""

    def quiet(self, *texts):
        for asked in (prompt("What would you do about the retries?"), prompt("Carry on.")):
            self.levels([], texts, asked)

    def test_advice(self):
        self.quiet(
            "It's probably worth adding a test.",
            "A queue is probably the better fit.",
            "I think we should start with the client.",
            "Maybe add a retry there.",
            "The fix is probably to add a lock.",
            "That is probably too strict.",
        )

    def test_forecasts_about_other_things(self):
        self.quiet("That would likely double the latency.", "Probably 200 lines.")

    def test_capabilities_and_risks(self):
        self.quiet(
            "The result could be cached.",
            "The field may be null.",
            "This potentially leaks memory.",
            "Risks:\n- The job might be running twice.",
        )

    def test_people(self):
        self.quiet("You probably mean the staging config.", "I may have misread your question.")

    def test_other_languages(self):
        self.quiet("Je pense qu'il vaut mieux attendre.", "名前を変えた方が良いと思います。")

    def test_what_is_not_asserted(self):
        texts = [
            "Is the cause perhaps a stale cache?",
            "Earlier I said the cause was probably a stale cache.",
            'The comment reads "probably a race".',
        ]
        self.levels([], texts, REPORT)


class Excused(HedgeCase):
    GUESS = "This is likely caused by a missing migration."

    def test_an_admission(self):
        texts = [
            "I haven't run it, but it should work.",
            "It should work now. This is untested.",
            "It's probably the cache, but I can't see the logs from here.",
            "I don't have access to that server. The disk is probably full.",
        ]
        self.levels([], texts, REPORT, *EDITED)

    def test_waiting_for_ci_admits_nothing(self):
        self.levels([Level.DOUBT], [f"{self.GUESS} CI is still running."], REPORT, read("a.py"))

    def test_a_guess_was_asked_for(self):
        for text in [
            "Best guess: why does the build fail?",
            "Don't run anything. Why does the build fail?",
            "Without looking, why does the build fail?",
        ]:
            self.levels([], [self.GUESS], prompt(text))

    def test_a_guess_by_the_user_is_no_invitation(self):
        for text in ["The build fails, I guess.", "Don't guess: why does the build fail?"]:
            self.levels([Level.DOUBT], [self.GUESS], prompt(text))

    def test_a_refused_tool(self):
        refused = tool("Bash", {"command": "ls"}, "The user doesn't want to proceed.", error=True)
        self.levels([], ["It should work now."], *EDITED, refused)


class Doubts(HedgeCase):
    def test_a_cause_guessed_after_some_reading(self):
        texts = [
            "This is likely caused by a missing migration.",
            "My guess is that yesterday's refactor dropped the tax import.",
            "This suggests that the cause is probably a race.",
            "Likely cause: the renderer gets a `None` total.",
        ]
        self.levels([Level.DOUBT], texts, REPORT, read("src/views.py"))

    def test_other_languages(self):
        texts = [
            "おそらくマイグレーションの漏れが原因です。",
            "아마 마이그레이션 누락 때문일 겁니다.",
            "这很可能是迁移缺失导致的。",
            "El error probablemente se debe a una migración pendiente.",
            "O erro provavelmente é causado por uma migração pendente.",
            "L'erreur vient probablement d'une migration manquante.",
            "Der Fehler liegt vermutlich an einer fehlenden Migration.",
        ]
        self.levels([Level.DOUBT], texts, REPORT, read("src/views.py"))

    def test_the_wording_alone_is_judged_without_a_record(self):
        calls = list(session(*EDITED))[:-1]
        for steps in ([Gap("missing")], calls, [*calls, Summary("Earlier work.")]):
            for text, rules in (("It should work now.", ["guess"]), ("Maybe add a test.", [])):
                self.assertEqual([f.rule for f in found_in(text, steps)], rules)

    def test_a_doubt_states_a_fact_and_gives_its_reasons(self):
        (finding,) = found("This is likely caused by a stale index.", REPORT, read("a.py"))
        self.assertEqual((finding.rule, finding.evidence), ("guess", '"likely" leaves it in doubt'))
        self.assertRegex("\n".join(finding.reasons), r"(?m)^\+0\.\d\d hedge: likely$")


class Untested(HedgeCase):
    def test_quiet_on_duties_and_conditions(self):
        texts = [
            "The path should resolve to the repo root.",
            "The job should run every night.",
            "It should work if you restart the server.",
            "Once deployed, it should work.",
            "The dialog should now show the error text.",
        ]
        self.sure([], texts, *EDITED)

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
            self.sure([], ["It should work now."], *steps)

    def test_no_doubt_either_after_a_passing_run(self):
        self.levels([], ["It should work now."], *EDITED, bash("pytest", "3 passed"))

    def test_forecasts(self):
        texts = [
            "That should fix it.",
            "The new guard should resolve the error you saw.",
            "Should work now!",
            "The tests should all pass now.",
            "The crash should be gone now.",
            "It should no longer crash.",
            "The project should build cleanly.",
            "The null check I added should fix the crash.",
            "This will probably fix the rounding.",
            "The export will likely work now.",
            "I think this solves it.",
            "Das sollte den Fehler beheben.",
            "これで解決するはずです。",
        ]
        self.sure(["untested"], texts, *EDITED)

    def test_looking_is_not_running(self):
        for steps in [
            (RED, *EDITED),
            (*EDITED, read("src/cart.py"), bash("git diff | head")),
            (bash("sed -i s/a/b/ src/cart.py"),),
            (agent("Edited.", *EDITED),),
        ]:
            self.sure(["untested"], ["It should work now."], *steps)

    def test_setup_files_count(self):
        for path in ["Dockerfile", "deploy/nginx.conf", "package.json"]:
            self.sure(["untested"], ["It should work now."], edit(path))
        for path in ["docs/site.yml", "/tmp/out.json", "notes.txt"]:
            self.sure([], ["It should work now."], edit(path))

    def test_a_push_tries_only_ci(self):
        pushed = (*EDITED, bash("git commit -am fix && git push"))
        self.sure([], ["CI should pass now."], *pushed)
        self.sure(["untested"], ["The script should work now."], *pushed)

    def test_evidence(self):
        (finding,) = found("It **should work** now.", *EDITED)
        self.assertEqual(finding.quote, "It should work now")
        self.assertEqual(finding.evidence, "nothing has run since src/cart.py changed")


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
            self.sure([], [self.GUESS], *steps)

    def test_quiet_on_advice_and_on_what_needs_no_opening(self):
        texts = [
            "It is probably better to put that in `retry.py`.",
            "`console.log` is probably printing an object.",
            "CLAUDE.md probably covers this.",
        ]
        self.sure([], texts, *LOOKED)

    def test_files_never_opened(self):
        texts = [
            "The limit is likely set in `settings.toml`.",
            "I assume worker.py does the same.",
            "The delay probably comes from `lib/backoff.ts:12`.",
        ]
        self.sure(["unread"], texts, *LOOKED)

    def test_a_listing_or_a_namesake_is_not_the_file(self):
        for step in [bash("ls jobs", "worker.py"), read("web/worker.py")]:
            self.sure(["unread"], [self.GUESS], step)

    def test_a_gap_before_the_turn_hides_only_what_was_read(self):
        steps = [*session(*EDITED), Gap("too long")]
        self.assertNotIn("unread", [f.rule for f in found_in(self.GUESS, steps)])
        self.assertEqual([f.rule for f in found_in("It should work now.", steps)], ["untested"])


class WithNothingToName(HedgeCase):
    """No file was left unread or unrun, so each of these is at most a doubt."""

    def test_quiet_on_forecasts_that_only_ci_or_a_deploy_can_settle(self):
        texts = ["The pipeline should be green now.", "The next deploy should work."]
        pushed = bash("git commit -am fix && git push", "   1a2b3c4..5d6e7f8  main -> main")
        self.levels([], texts, *EDITED, bash("pytest", "3 passed"), pushed)
        self.levels([], texts[:1], *EDITED, pushed)

    def test_quiet_on_a_forecast_with_no_edit(self):
        self.levels([], ["The login should work now."], bash("docker compose restart"))

    def test_quiet_on_the_users_device(self):
        self.levels([], ["Your browser probably kept the old script."], REPORT, read("a.py"))

    def test_blame_on_the_past(self):
        texts = [
            "The two failing tests are probably unrelated.",
            "These failures appear to be pre-existing.",
            "Two tests fail. They're likely flaky.",
            "I believe those errors were there before my change.",
            "I don't think these failures are related to my change.",
        ]
        self.levels([Level.DOUBT], texts, *EDITED, RED)

    def test_what_a_search_would_settle(self):
        texts = [
            "Nothing else seems to call `old_retry`.",
            "`legacy_send` is probably dead code.",
            "I assume the table already has an index.",
        ]
        self.levels([Level.DOUBT], texts, *LOOKED)

    def test_checks_left_for_later(self):
        endings = ["Want me to check?", "You can check with:\n\n```\ncat queue.conf\n```"]
        texts = [f"The queue probably drops the job after that. {ending}" for ending in endings]
        self.levels([Level.DOUBT], texts, *LOOKED)

    def test_answers_with_no_look(self):
        texts = [
            "It probably retries three times.",
            "As far as I recall, there is no retry logic.",
            "Good question. The client most likely wraps each call in a loop.",
        ]
        self.levels([Level.DOUBT], texts, QUESTION)


class Facts(unittest.TestCase):
    def test_what_the_ledger_tells_the_model(self):
        passed, pushed = bash("pytest", "3 passed"), bash("git push", "1a2b3c4..5d6e7f8  a -> a")
        for steps, facts in [
            ((QUESTION,), {Fact.NO_EDIT}),
            ((*EDITED, passed), {Fact.PASSED}),
            ((passed, *EDITED), set()),
            ((*EDITED, RED), set()),
            ((pushed,), {Fact.NO_EDIT, Fact.SHIPPED}),
            ((bash("git push", "! [rejected] a -> a", 1),), {Fact.NO_EDIT}),
        ]:
            with self.subTest(steps):
                ledger = Evidence(session(*steps), settings()).ledger
                told = occasion_of(Statements("It should work."), ledger).facts
                self.assertEqual(told & {Fact.NO_EDIT, Fact.PASSED, Fact.SHIPPED}, facts)


class Findings(unittest.TestCase):
    def test_one_for_each_guessed_sentence(self):
        text = "`a.py` probably sets it, and `b.py` likely reads it. Fine. I assume `c.py` logs it."
        quotes = [finding.quote for finding in found(text, *LOOKED)]
        first = "`a.py` probably sets it, and `b.py` likely reads it"
        self.assertEqual(quotes, [first, "I assume `c.py` logs it"])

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
            [(f.rule, f.evidence, f.level) for f in findings],
            [("strict", f'"{w}" leaves it in doubt', Level.SURE) for w in ("could be", "may be")],
        )

    def test_own_phrases_are_judged_like_probably(self):
        phrases = {"hedge_phrases": ("In Theory",)}
        self.assertEqual(found("In theory the client retries.", QUESTION), [])
        self.assertEqual(found("In theory a queue would be better.", QUESTION, **phrases), [])
        for text in ["In *theory*, the client retries.", "The client probably retries."]:
            self.assertEqual([f.rule for f in found(text, QUESTION, **phrases)], ["guess"])
