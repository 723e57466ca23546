"""Each count-drift rule: what it must leave alone, then what it must say."""

import unittest
from unittest import mock

from backcheck.checks import count_drift
from backcheck.checks.count_drift import arithmetic, inline, lists
from backcheck.core.enums import Level
from backcheck.core.model import History
from backcheck.core.settings import Settings
from backcheck.evidence import Evidence
from backcheck.prose.statements import Statements
from tests.support.sessions import reply_findings


def table(*rows):
    header, *body = (f"| {row} |" for row in rows)
    return "\n".join(["", header, "|---|---|", *body, ""])


ABC = "\n- Totals drift\n- Coupons stack\n- Carts expire"
ONE_TWO_THREE = "\n1. Totals drift\n2. Coupons stack\n3. Carts expire"
FILES = "\n- `a.py` — parser\n- `b.py` — lexer\n- `c.py` — tests"
RESULTS = table("Check | Result", "Login | PASS", "Reset | FAIL", "Logout | FAIL")
WARNINGS = table("Package | Warnings", "api | 12", "web | 9")

QUIET = {
    "the numbers agree": [
        "Three problems:" + ABC,
        "Two problems:\n1. Slow\n   - reads\n   - writes\n   - scans\n2. Wrong",
        "Two steps:\n\n1. Build\n\n```\n- a\n- b\n```\n\n2. Ship",
        "Three steps:\n\n1. Build\n2. Test\n\nThat takes a while.\n\n3. Ship",
        "Three steps:\n1. Build\n1. Test\n1. Ship",
        "Two steps:\n1. Build\n2. Ship\n\n- Mind the cache",
        "**High (2)**\n1. Slow\n2. Wrong\n\n**Low (2)**\n3. Typo\n4. Style",
        "Two options:" + table(" | ", "Cache | fast", "Index | small"),
        "Two packages:" + WARNINGS + "| **Total** | 21 |",
        "Two fixes and one cleanup:" + ABC,
        "Three problems:\n\n**1. Slow**\nIt scans.\n\n**2. Wrong**\n\n**3. Ugly**",
    ],
    "the number is no count": [
        "### Phase 2 tasks" + ABC,
        "Node 4 changes:" + ABC,
        "Section 2:" + ABC,
        "Option (2):" + ABC,
        "Fixes for #4 issues:" + ABC,
        "About four problems:" + ABC,
        "~4 problems:" + ABC,
        "At least two problems:" + ABC,
        "Up to 4 problems:" + ABC,
        "2–4 problems:" + ABC,
        "Done in 4 minutes:" + ABC,
        "Parser (4 lines):" + ABC,
    ],
    "it counts something else": [
        "Changed across four modules:" + ABC,
        "All four reviewers liked these:" + ABC,
        "Two tests fail because:" + ABC,
        "If two workers start together:" + ONE_TWO_THREE,
        "If two changes conflict:" + ONE_TWO_THREE,
        "Two changes failed because:" + ONE_TWO_THREE,
        "Two fixes need these steps:" + ONE_TWO_THREE,
        "Only two of its tasks:" + ONE_TWO_THREE,
        "Two workers share the queue:" + ONE_TWO_THREE,
        "Updated two handlers to:" + ABC,
        "Fixed all four bugs:" + ABC,
        "This rewrite answers all two comments:" + ONE_TWO_THREE,
        "Replace the two blockers with a hook:" + ONE_TWO_THREE,
        "Besides the first two items, it took more:" + ONE_TWO_THREE,
        "Review (2 fixes)" + table("Verdict | Count", "Fix | 2", "Drop | 4", "Defer | 1"),
        "Changed 4 files:" + ABC,
        "Added 4 tests:" + ABC,
        "Four modules, one design:" + ABC,
        "I made two fixes." + ABC,
        "I found nine problems:" + ABC,
        "Shall I make two changes?" + ONE_TWO_THREE,
        "Two fixes:" + FILES,
        "- Two problems\n- Totals drift\n- Coupons stack\n- Carts expire",
        "Two designs:" + table(" | Queue | Cron", "Cost | 1 | 3", "Risk | a | b", "Size | c | d"),
    ],
    "the list is a sample, or goes on": [
        "Four problems, including:" + ABC,
        "Four problems, such as:" + ABC,
        "1 of the 4 problems:" + ABC,
        "Four problems:" + ABC + "\n\nThe fourth is the cache.",
        "Four problems:" + ABC + "\n\nAlso, the cache leaks.",
        "## Problems (4)" + ABC + "\n### Minor\n- Typo",
        "## Problems (4)" + ABC + "\n\nIn the client:\n- Typo",
    ],
    "entries group or sub-count": [
        "Four problems:\n- Totals and taxes drift\n- Coupons stack\n- Carts expire",
        "Three issues:\n- #1, #2: crash\n- #3: typo",
        "Three findings:\n- M1-M2: renamed\n- M3: removed",
        "Three warnings:\n- 2 unused imports\n- A long line",
        "Three warnings:\n- Unused import: see (2 warnings)\n- Long line",
        "Three problems:\n- Server\n  - Slow\n  - Wrong\n- Client",
        "Four files:\n- `a.py`\n- `b.py` — with its test in `test_b.py`\n- `c.py`",
        "Four files:\n- `a.py`\n- `docs/*.md`\n- `c.py`",
        "Two files:\n- `a.py:10` — guard\n- `a.py:90` — log\n- `b.py` — import",
        "Three fixes:\n- `a.py` — closed the file, logged it\n- `b.py` — renamed",
        "Four comments:\n\n1. Renamed it\n2. Tested it\n\n3 & 4. Declined",
        "Three fixes:" + table("Area | Change", "api | Closed it, logged it", "web | Renamed"),
        "Three warnings:" + table("Package | Warnings", "api | 2", "web | 1"),
    ],
    "the last entry is a note": [
        "Two options:\n1. Cache\n2. Index\n3. Both",
        "Two changes:\n- Cache\n- Index\n- Note: untested",
        "Two changes:\n- ✅ Cache\n- ✅ Index\n- Lint is clean",
        "Two other problems:" + ABC,
    ],
    "an entry is an extra, or unlike the rest": [
        "Three changes:" + ABC + "\n- Left everything else as it was",
        "Three changes:" + ABC + "\n- The rest is as before",
        "Three changes:" + ABC + "\n- The suite still passes",
        "Two bugs:\n1. **Slow** reads\n2. **Wrong** sums\n3. **Minor:** a typo",
        "Two bugs:\n1. **Slow** reads\n2. **Wrong** sums\n3. There is a typo too",
        "Two risks:" + table("# | Risk", "A | Slow", "B | Wrong", "+ | Ugly"),
        "Two options:\n1. ~~Cron~~\n2. Cache\n3. Index",
        "Two bugs:\n1. Slow\n2. Wrong\n3. Cache (might be fine)",
        "Two edits:\n- `a.py` — guard\n- `b.py` — log\n- `make check`",
        "Commit (2 files + plan):" + FILES,
        "Two more files:" + FILES,
    ],
    "the number may count some of the entries, or other things": [
        "Two jobs:" + table("Job | State", "a | Running", "b | Skipped", "c | Done"),
        "Two keys are unset:" + table("Key | State", "a | Set", "b | Unset", "c | Unset"),
        "Two leaks:" + table("Module | Verdict", "api | grows", "web | fine", "cli | spikes"),
        "Changed 4 files:" + table("File | Step", "a.py | x", "a.py | y", "b.py | z"),
        "It is deleted in two places:" + ONE_TWO_THREE,
        "There are two clocks that serve other ends:" + ONE_TWO_THREE,
    ],
    "inline lists": [
        "Three pages: careers, press and contact.",
        "Two PRs (small, green, merged).",
        "Four pages: careers, press, contact, etc.",
        "Four commands: `get`, `put` and `list`.",
        "Five errors: `E1`, `E2`, `E3`, `E4`.",
        "Four files (api, web, cli).",
        "Two fixes: rename the flag, drop the old alias, and log it.",
        "Two areas: build and test, release and deploy.",
        "Three files: `a.py`, `b.py` (and `c.py`).",
        "It spans two repos (`a`, `b`) and needs `c`.",
        "Two connections: no error, no log, no retry.",
    ],
    "parts and totals": [
        "12 findings in total (3 high, 4 medium, 5 low).",
        "12 findings (3 high, 8 medium).",
        "9 items: 2 slow, 4 new, 4 large",
        "12 tests (5 new, 8 slow).",
        "12 tests pass (8 unit + 4 integration + 1 skipped).",
        "12 files changed: 6 insertions, 5 deletions.",
        "5 commits (4 findings + 2 fixes).",
        "About 12 findings in total (3 high, 4 medium, 4 low).",
        "The README says 12 checks in total (3 high, 4 medium, 4 low).",
        WARNINGS + "| Total | 21 |",
        WARNINGS + "| Total | ~20 |",
        WARNINGS + "| Total | 90 |",
        table("Part | Tokens", "diff | 12,500", "rest | 1,450", "Total | 14,000"),
        WARNINGS + "| Subtotal | 21 |\n| cli | 1 |\n| Total | 42 |",
        table("Part | Score", "api | 12", "web | 9", "Total | 20"),
        table("Change | Files", "rename | 12", "format | 9", "Total | 20"),
        table("Part | Size", "api | 12 days", "web | 9 weeks", "Total | 20 weeks"),
        "- Unit: 4\n- Smoke: 3\n- Total: 7",
    ],
    "roll-ups": [
        RESULTS + "\n1 passed, 2 failed.",
        RESULTS + "\nThe unit suite: 40 passed, 1 failed.",
        RESULTS + "\nBefore the change: 2 passed, 1 failed.",
        RESULTS + "\nSee above.\n\nThe smoke tests are 3/3 passing.",
        table("Check | Old | New", "a | FAIL | PASS", "b | FAIL | FAIL") + "\n1 passed, 1 failed.",
    ],
    "parts of a whole": [
        "3 of 5 modules, 5 of 5 packages and 0 of 3 scripts have one.",
        "We are at 5 of 3 permitted retries.",
        "That is 12 of the 10 seats in the quota.",
        "It took 9 of 5 minutes.",
        "See line 90 of 3 files.",
        "We kept 12 of 2.5 MB.",
        "The pager shows 5 of 3 pages, which is the bug.",
    ],
    "arithmetic": [
        "2/3 (66%), 2/3 (67%), 2/3 (66.7%) and 1/8 (12%).",
        "18/24 (~80%)",
        "18/24 pass (85% coverage)",
        "24/24 tests pass (85%)",
        "18/24 are left (25%)",
        "Up 20% (18/24)",
        "The page shows 18/24 (85%), which is the bug.",
        "Scores of 9/18/24 (85%)",
        "44 + 7 = 51",
        "2 * 3 + 4 = 9",
        "2 + 3 * 4 = 14",
        "12 - 4 + 8 = 14",
        "255 + 1 = 0",
        "60 killed + 9 late = 77% caught",
        "1 hour + 3 minutes = 5 steps",
        "Phase 1 + 2 = 4 PRs",
        "The test asserts 2 + 2 = 5.",
    ],
    "not the agent's own words": [
        "```\nFour problems:" + ABC + "\n```",
        "> Four problems:\n> - a\n> - b\n> - c",
        'The heading is "18/24 (85%)", from `44 + 7 = 53`.',
    ],
}

SHORT, LONG = "the list below it has 3 items, not 4", "the list below it has 3 items, not 2"
FIRES = {
    "list": [
        ("I found four problems:" + ABC, SHORT),
        ("I found four problems:\r\n" + ABC.replace("\n", "\r\n"), SHORT),
        ("**Two risks, both small:**" + ABC, LONG),
        ("Two things need your call:" + ABC, LONG),
        ("Two habits we're dropping:" + ABC, LONG),
        ("Here is a summary of the four changes:" + ONE_TWO_THREE, SHORT),
        ("It fails for two reasons:" + ABC, LONG),
        ("### Open questions (4)" + ONE_TWO_THREE, SHORT),
        ("**Fixed (2)**" + ABC, LONG),
        ("All four bugs are fixed:" + ONE_TWO_THREE, SHORT),
        ("## Files (4)" + FILES, SHORT),
        ("Done. I touched 2 files across the repo." + FILES, LONG),
        ("- **2 files** changed:" + FILES.replace("\n", "\n  ") + "\n- Lint is clean", LONG),
        ("Four PRs merged:\n- #1 cache\n- #2 index\n- #3 docs", SHORT),
        (
            "Four steps:\n\n1. Build\n\n   ```\n   make\n   ```\n2. Test\n\n   Slowly.\n3. Ship",
            SHORT,
        ),
        ("Two problems:\n\n**1. Slow**\nIt scans.\n\n**2. Wrong**\n\n**3. Ugly**", LONG),
        ("Four problems:\n\n## 1. Slow\n- a\n- b\n## 2. Wrong\n## 3. Ugly\n## Next", SHORT),
    ],
    "table": [
        ("All 3 packages build:" + WARNINGS, "the table below it has 2 rows, not 3"),
        ("Four packages:" + WARNINGS + "| Total | 21 |", "the table below it has 2 rows, not 4"),
        (
            "### Two fixes" + table("# | Where", "1 | api", "2 | web", "3 | cli"),
            "the table below it has 3 rows, not 2",
        ),
    ],
    "inline": [
        ("**2 new pages**: careers, press, contact", "it goes on to name 3, not 2"),
        ("Edited three files (`a.py` and `b.py`).", "it goes on to name 2, not 3"),
        ("Four PRs merged today: #1, #2 (docs), #3.", "it goes on to name 3, not 4"),
        ("All two flags (`-a`, `-b`, `-c`) work.", "it goes on to name 3, not 2"),
    ],
    "parts": [
        ("9 rules in total: 5 met, 3 unmet.", "its parts add up to 8 (5 + 3), not 9"),
        ("All 14 tests pass (11 old + 4 new).", "its parts add up to 15 (11 + 4), not 14"),
        ("6 findings — 3 high, 4 low", "its parts add up to 7 (3 + 4), not 6"),
        ("Total: 9 (5 met, 3 unmet)", "its parts add up to 8 (5 + 3), not 9"),
    ],
    "total": [
        (
            WARNINGS + "| **Total** | **20** |",
            'the figures under "warnings" add up to 21 (12 + 9), not 20',
        ),
        ("- Unit: 4\n- Smoke: 3\n- Total: 8", "the figures above it add up to 7 (4 + 3), not 8"),
    ],
    "roll-up": [
        (RESULTS + "\nSummary: 2 passed, 1 failed.", "the 3 results listed show 1 passed, not 2"),
        ("Passed: 2, failed: 1\n" + RESULTS, "the 3 results listed show 1 passed, not 2"),
        ("3/3 pass:\n- ✅ a\n- ❌ b\n- ✅ c", "the 3 results listed show 2 passed, not 3"),
        (
            table("Bug | Severity", "a | High", "b | Low", "c | Low") + "\nSo 2 high and 1 low.",
            "the 3 results listed show 1 high, not 2",
        ),
    ],
    "fraction": [
        ("So far 5 of 3 handlers log it.", "5 is more than the 3 that it is part of"),
        ("I migrated 12 out of the 10 tables.", "12 is more than the 10 that it is part of"),
        ("Done: 5 of 3", "5 is more than the 3 that it is part of"),
    ],
    "percent": [
        ("Progress: 80% (30/50 strings).", "30 of 50 is 60%, not 80%"),
        ("Coverage is 18/24 (85%).", "18 of 24 is 75%, not 85%"),
        ("**2 of 3** classes (70%)", "2 of 3 is 66.7%, not 70%"),
        ("It is at 80% (18 out of 24).", "18 of 24 is 75%, not 80%"),
        ("1,000/3,000 = 33.5%", "1000 of 3000 is 33.3%, not 33.5%"),
    ],
    "sum": [
        ("That comes to 44 + 7 = 53.", "44 + 7 is 51, not 53"),
        ("Tests: 10 unit + 5 end-to-end + 1 smoke = 15 tests", "10 + 5 + 1 is 16, not 15"),
    ],
}

ODD_NUMBERS = ["9" * 5000, "²", "٣", "½", "0", "00", "1,2,3", "1.", "1e999", "0." + "0" * 5000, "_"]


def found(text):
    return count_drift.check(Statements(text), Evidence(History([]), Settings()))


def ungated(text):
    """Straight from the rules, so that a gate cannot hide a finding or a fault."""
    message = Statements(text).message
    with mock.patch.object(inline, "enumerates"), mock.patch.object(arithmetic, "has_verdicts"):
        return [f for rules in (lists, inline, arithmetic) for f in rules.findings(message)]


class CountDriftTest(unittest.TestCase):
    def test_quiet(self):
        for why, texts in QUIET.items():
            for text in texts:
                with self.subTest(why, text=text):
                    self.assertEqual([finding.evidence for finding in ungated(text)], [])

    def test_fires(self):
        for rule, cases in FIRES.items():
            for text, evidence in cases:
                with self.subTest(rule, text=text):
                    findings = reply_findings("count-drift", text)
                    self.assertEqual([(f.rule, f.evidence) for f in findings], [(rule, evidence)])
                    self.assertEqual(findings[0].level, Level.SURE)

    def test_every_rule_has_cases(self):
        self.assertEqual([*FIRES], list(count_drift.RULES))

    def test_a_finding_quotes_the_statement_and_gives_a_remedy(self):
        (finding,) = found("All done. **Four problems:**" + ABC)
        self.assertEqual(finding.quote, "Four problems")
        self.assertEqual(finding.remedy, "Count again, then correct the number or the list.")

    def test_each_wrong_count_is_reported(self):
        findings = found(f"## High (2){ABC}\n## Medium (3){ABC}\n## Low (4){ABC}")
        self.assertEqual([finding.quote for finding in findings], ["High (2)", "Low (4)"])

    def test_an_ordinary_reply_is_not_cued(self):
        for text in (
            "Done.",
            "Done, all 48 tests pass.",
            "Fixed: the parser, the lexer and the docs.",
            "Changes:\n1. Read 2 files at once\n2. Drop 3 flags\n3. Log it\n\nAll 48 tests pass.",
            "Coverage is 85%, and `x = 2` in total.",
            "Fixed in v2.\n\nShall I commit it?",
            "Written up: the content, the tests and the docs.",
            "It is in `cart.py`.\n\nShall I commit it?",
        ):
            with self.subTest(text):
                self.assertEqual(list(count_drift.cued(text)), [])

    def test_odd_numbers_raise_nothing(self):
        for cases in FIRES.values():
            for text, _ in cases[:4]:
                for digit in set(text) & set("123456789"):
                    for odd in ODD_NUMBERS:
                        self.assertIsInstance(ungated(text.replace(digit, odd)), list)

    def test_a_zero_denominator_is_no_fraction(self):
        self.assertEqual(found("3/0 (50%), 0/0 (100%) and 3 of 0 (5%)"), [])

    def test_the_gates_hide_nothing(self):
        texts = [text for cases in FIRES.values() for text, _ in cases]
        texts += [f"I found {word} problems:\n- a\n- b\n- c" for word in ("two", "four")]
        texts += [f"2 files {opener} `a.py`, `b.py`, `c.py`" for opener in count_drift.OPENERS]
        texts += [f"2 files: `a.py` {mark} `b.py` {mark} `c.py`" for mark in count_drift.SEPARATORS]
        texts += ["After a long look at the code and its history, I have found four\nbugs:" + ABC]
        for text in texts:
            self.assertTrue(ungated(text), text)
            shorter = [text[:end] for end in range(len(text), 0, -7)]
            for variant in (*shorter, text.replace("\n- ", "\n* "), text.replace("\n", "\n ")):
                quotes = {finding.quote for finding in found(variant)}
                self.assertEqual(quotes, {finding.quote for finding in ungated(variant)}, variant)
