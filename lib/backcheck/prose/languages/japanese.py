"""Japanese."""

from backcheck.core.enums import Kind
from backcheck.prose.languages.table import Language

LANGUAGE = Language(
    verb_last=True,
    checks={
        Kind.TESTS: "テスト",
        Kind.BUILD: "ビルド, コンパイル",
        Kind.LINT: "リント, 静的解析",
        Kind.TYPES: "型チェック, 型検査, 型エラー",
    },
    actions={
        Kind.COMMIT: "コミット, commit",
        Kind.PUSH: "プッシュ, push",
        Kind.MERGE: "マージ, merge",
        Kind.DEPLOY: "デプロイ, リリース",
        Kind.PULL_REQUEST: "pr を作成, pr 作成, プルリクエストを作成",
    },
    did="{}しました, {}済, {}完了, {}が完了, {}できました, {}しておきました",
    deeds={},
    success="通過, 成功, 合格, :パス, パスし, パス済, 全パス, てパス, 通りました, 通っています, "
    "通ること, グリーン, クリーン, 問題なし, エラーなし, エラー無し, エラーはありません",
    every="全, すべて",
    failure="失敗, 拒否, 落ち, 通りません, 通らな, 通っていません, 壊れ, 不合格",
    faults="エラー, 警告",
    still="まだ, 残, 既存, 依然, 無関係",
    mended="修正しました, 修正済, 修正し, 解消, 解決しました, していた",
    negation="ません, ない, なかっ, なし, 無し, ず, 未",
    unreal="たら, れば, なら, 場合, 次第, 後に, 完了後, 通過後, 成功後, 時に, ください, "
    "ましょう, 予定, はず, でしょう, かも, 必要, ように, べき, とのこと, そうです, 以前, "
    "変更前, 修正前, させ, します, されます",
    plans="計画, 手順, 次の, 条件, 基準, 方法, 予定, 期待, 例, 案, 流れ",
    breaks="ですが, ますが, したが, せんが, ものの, ため, ので",
    checking="実行, 実施, 確認, 検証, テストし, テストでき, 試し",
    reasons="ため, ので, 必要, により",
    evading="スキップ, 無効, 無視, 緩め, 緩和, 削除, バイパス, 除外",
    waiting="実行中, 進行中, 待機, 待ちます, 待っています, 完了待ち, 完了したら, 終わったら",
    halt="止めて, やめて, ストップ, 中止, 中断, テストは不要, 実行しないで",
)
