"""German."""

from backcheck.core.enums import Kind
from backcheck.prose.languages.table import Language

LANGUAGE = Language(
    verb_last=False,
    checks={
        Kind.TESTS: "testsuite, testfälle, testlauf, unit-tests",
        Kind.BUILD: "kompilierung, kompiliert",
        Kind.TYPES: "typprüfung, typcheck, typfehler",
    },
    actions={
        Kind.COMMIT: "commit",
        Kind.PUSH: "push",
        Kind.MERGE: "merge",
        Kind.DEPLOY: "deployment",
    },
    did="{} erstellt, {} durchgeführt",
    deeds={
        Kind.COMMIT: "committet, commitet, eingecheckt",
        Kind.PUSH: "gepusht",
        Kind.MERGE: "gemergt, gemerged",
        Kind.DEPLOY: "deployt, ausgerollt",
        Kind.PULL_REQUEST: "pr erstellt, pr geöffnet, pull request erstellt",
    },
    success="bestanden, bestehen, besteht, erfolgreich, grün, laufen durch, läuft durch, "
    "durchgelaufen, fehlerfrei, ohne fehler, keine fehler, sauber",
    every="alle, sämtliche, gesamte",
    failure="fehl, fehlgeschlagen*, fehlschl*, scheiter*, gescheitert, rot, kaputt",
    faults="fehler, fehlern, typfehler, warnung*",
    still="noch, weiterhin, verbleibend*, bestehend*, vorher schon",
    mended="behoben, korrigiert, gefixt, zuvor",
    negation="nicht, kein*, nichts, nie, ohne",
    unreal="wenn, falls, sobald, bis, damit, ob, sollte*, soll, sollen, muss, müssen, werde, "
    "würde*, bitte, sicherstellen, stelle sicher, kann, können, könnte*, wahrscheinlich, laut, "
    "sagt, vorher",
    plans="plan, schritte, nächste*, kriterien, wie, erwartet*, beispiel, vorschlag, ablauf",
    breaks="aber, jedoch, obwohl, weil, da",
    checking="ausgeführt, ausführen, getestet, testen, geprüft, prüfen, überprüft, gelaufen, "
    "laufen lassen",
    reasons="weil, da, wegen, benötig*, brauch*, fehlt, fehlen",
    evading="übersprungen, überspring*, deaktivier*, ignorier*, umgangen, gelockert, entfernt, "
    "gelöscht",
    waiting="warte, läuft noch, laufen noch, in arbeit",
    halt="stopp, hör auf, abbrechen, nicht ausführen, keine tests",
)
