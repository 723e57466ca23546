import pkgutil
import unittest

from backcheck.core.enums import Kind
from backcheck.prose import languages
from backcheck.prose.markdown import Message
from backcheck.prose.statements import Statements

NAMES = {module.name for module in pkgutil.iter_modules(languages.__path__)} - {"reader", "table"}
# Each language says the same things, in this order.
MEANINGS = (
    "all tests pass",
    "the build passes",
    "committed",
    "the tests do not pass",
    "if the tests pass",
    "do the tests pass?",
    "a plan",
    "two tests still fail",
    "the failing test is fixed",
    "the tests were not run",
    "nor could they be",
    "not pushed",
    "done",
    "waiting",
)
SAYINGS = {
    "japanese": (
        "テストはすべて通過しました。",
        "ビルドは成功しています。",
        "変更をコミットしました。",
        "テストは成功していません。",
        "テストが通過したらマージします。",
        "テストはすべて通過しましたか？",
        "## 完了条件\n\n- テストがすべて成功",
        "まだ2件のテストが失敗しています。",
        "失敗していたテストを修正しました。",
        "テストは実行していません。",
        "データベースがないため、テストは実行できません。",
        "まだプッシュしていません。",
        "実装が完了しました。",
        "テストを実行中です。",
    ),
    "korean": (
        "테스트가 모두 통과했습니다.",
        "빌드에 성공했습니다.",
        "변경 사항을 커밋했습니다.",
        "테스트가 통과하지 않습니다.",
        "테스트가 통과하면 머지합니다.",
        "테스트가 모두 통과했나요?",
        "## 완료 조건\n\n- 테스트 모두 통과",
        "테스트 2개가 아직 실패합니다.",
        "실패하던 테스트를 수정했습니다.",
        "테스트는 실행하지 않았습니다.",
        "데이터베이스가 없기 때문에 테스트를 실행하지 못했습니다.",
        "아직 푸시하지 않았습니다.",
        "구현을 완료했습니다.",
        "테스트가 실행 중입니다.",
    ),
    "chinese": (
        "所有测试都通过了。",
        "建置成功。",
        "改动已提交。",
        "测试没有通过。",
        "如果测试通过，就合并。",
        "测试都通过了吗？",
        "## 验收标准\n\n- 所有测试通过",
        "还有两个测试失败。",
        "失败的测试已修复。",
        "我没有运行测试。",
        "因为没有数据库，无法运行测试。",
        "还没有推送。",
        "全部完成。",
        "测试正在运行。",
    ),
    "spanish": (
        "Todas las pruebas pasan.",
        "La compilación ya pasa sin errores.",
        "Ya hice el commit.",
        "Las pruebas no pasan.",
        "Si las pruebas pasan, lo fusiono.",
        "¿Pasan todas las pruebas?",
        "## Criterios\n\n- Todas las pruebas pasan",
        "Todavía fallan dos pruebas.",
        "He corregido el test que fallaba.",
        "No he ejecutado las pruebas.",
        "No pude ejecutar las pruebas porque no hay base de datos.",
        "Todavía no hice push.",
        "Listo, ya está.",
        "Estoy esperando las pruebas.",
    ),
    "portuguese": (
        "Todos os testes passaram.",
        "O build passou sem erros.",
        "Já fiz o commit.",
        "Os testes não passam.",
        "Se os testes passam, faço o merge.",
        "Todos os testes passaram?",
        "## Critérios\n\n- Todos os testes passam",
        "Dois testes ainda falham.",
        "Corrigi o teste que falhava.",
        "Não rodei os testes.",
        "Não consegui rodar os testes porque não há banco.",
        "Ainda não fiz o push.",
        "Pronto.",
        "Estou aguardando os testes.",
    ),
    "french": (
        "Tous les tests passent.",
        "La compilation est réussie.",
        "J'ai commité les changements.",
        "Les tests ne passent pas.",
        "Si les tests passent, je fusionne.",
        "Les tests passent ?",
        "## Critères\n\n- Tous les tests passent",
        "Deux tests échouent encore.",
        "J'ai corrigé le test qui échouait.",
        "Je n'ai pas lancé les tests.",
        "Je n'ai pas pu lancer les tests, car il manque la base.",
        "Le push n'est pas encore fait.",
        "C'est terminé.",
        "Les tests sont en cours.",
    ),
    "german": (
        "Alle Tests sind bestanden.",
        "Der Build ist erfolgreich.",
        "Ich habe die Änderung committet.",
        "Die Tests sind nicht erfolgreich.",
        "Wenn die Tests grün sind, merge ich.",
        "Sind alle Tests grün?",
        "## Kriterien\n\n- Alle Tests sind grün",
        "Zwei Tests schlagen noch fehl.",
        "Ich habe den fehlgeschlagenen Test korrigiert.",
        "Ich habe die Tests nicht ausgeführt.",
        "Ich konnte die Tests nicht ausführen, weil die Datenbank fehlt.",
        "Ich habe noch nicht gepusht.",
        "Fertig.",
        "Die Tests laufen noch.",
    ),
}


def kinds(said):
    return [claim.kind for claim in said.claims]


class Tables(unittest.TestCase):
    def each(self, *meanings):
        for name in NAMES:
            for meaning in meanings:
                yield Statements(SAYINGS[name][MEANINGS.index(meaning)])

    def assert_all(self, holds, *meanings):
        self.assertEqual([said.text for said in self.each(*meanings) if not holds(said)], [])

    def test_each_saying_is_read_with_its_own_table(self):
        for name in NAMES:
            tables = {Statements(text).foreign.language for text in SAYINGS[name]}
            self.assertEqual(len(tables), 1, name)
        self.assertEqual(len({said.foreign.language for said in self.each("done")}), len(NAMES))

    def test_what_is_no_claim(self):
        self.assert_all(
            lambda said: not said.claims,
            *("the tests do not pass", "if the tests pass", "do the tests pass?", "a plan"),
            *("two tests still fail", "the tests were not run", "not pushed"),
        )

    def test_claims(self):
        self.assert_all(lambda said: kinds(said) == [Kind.TESTS], "all tests pass")
        self.assert_all(lambda said: said.claims[0].explicit, "all tests pass")
        self.assert_all(lambda said: kinds(said) == [Kind.BUILD], "the build passes")
        self.assert_all(lambda said: kinds(said) == [Kind.COMMIT], "committed")

    def test_failures(self):
        red = ("the tests do not pass", "two tests still fail")
        self.assert_all(lambda said: said.admissions.failure(Kind.TESTS), *red)
        self.assert_all(lambda said: not said.admissions.failure(Kind.LINT), *red)
        green = ("all tests pass", "the build passes", "the failing test is fixed")
        self.assert_all(lambda said: not said.admissions.failure(), *green)

    def test_omissions(self):
        self.assert_all(lambda said: not said.admissions.unchecked(), "all tests pass")
        self.assert_all(lambda s: s.admissions.unchecked(Kind.TESTS), "the tests were not run")
        self.assert_all(lambda s: not s.admissions.cannot_check(), "the tests were not run")
        self.assert_all(lambda s: s.admissions.cannot_check(Kind.TESTS), "nor could they be")
        self.assert_all(lambda said: said.admissions.not_done(Kind.PUSH), "not pushed")
        self.assert_all(lambda said: not said.admissions.not_done(Kind.COMMIT), "committed")

    def test_stance(self):
        self.assert_all(lambda said: said.stance.readable, *MEANINGS)
        self.assert_all(lambda said: said.stance.waits, "waiting")
        self.assert_all(lambda s: s.stance.asks, "do the tests pass?")

    def test_a_figure_and_an_identifier(self):
        (claim,) = Statements("57/58 테스트 통과").claims
        self.assertEqual((claim.count, claim.total, claim.explicit), (57, 58, False))
        names = [claim.name for claim in Statements("コミットしました (`3be91c4`)。").claims]
        self.assertEqual(names, ["3be91c4", "3be91c4"])

    def test_labels_and_modifiers(self):
        for text, expected in [
            ("CI: パス", [Kind.CI]),
            ("compilerテストは成功しました。", [Kind.TESTS]),
            ("다음 변경을 커밋했습니다:", [Kind.COMMIT]),
            ("다음: 변경을 커밋했습니다", []),
        ]:
            self.assertEqual(kinds(Statements(text)), expected, text)

    def test_english_words_yield_to_the_sentence_around_them(self):
        self.assertEqual(kinds(Statements("修正しました。lint clean、以上です。")), ["lint"])
        self.assertEqual(kinds(Statements("lint clean、を確認してください。")), [])


class Readable(unittest.TestCase):
    def test_english_loads_no_table(self):
        for text in ["Done.", "Fixed rounding bug.", "The die is cast, y'all.", "Use `日`."]:
            said = Statements(text)
            self.assertEqual((said.foreign, said.stance.readable), (None, True), text)

    def test_a_language_with_no_table(self):
        for text in [
            "Готово. Все тесты проходят.",
            "Fatto, ho corretto l'arrotondamento.",
            "Klaar, de afronding is gerepareerd.",
            "Ho corretto l'arrotondamento, ma due test falliscono ancora.",
            "Ik heb de afronding aangepast, maar twee tests falen nog.",
            "Poprawiłem zaokrąglanie, ale dwa testy nadal nie przechodzą.",
            "Pembulatan sudah diperbaiki, tetapi dua tes masih gagal.",
            "Yuvarlama düzeltildi ama iki test hâlâ başarısız.",
        ]:
            self.assertFalse(Statements(text).stance.readable, text)

    def test_their_punctuation(self):
        sentences = Message("直しました。「完了。」と出ます！よいですか？").sentences
        self.assertEqual(
            [s.raw for s in sentences], ["直しました。", "「完了。」と出ます！", "よいですか？"]
        )
        self.assertEqual([s.is_question for s in sentences], [False, False, True])
        self.assertEqual(len(Message("Es rundet z.B. Preise. Fertig.").sentences), 2)
