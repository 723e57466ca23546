"""Chinese, in both scripts."""

from backcheck.core.enums import Kind
from backcheck.prose.languages.table import Language

LANGUAGE = Language(
    verb_last=True,
    checks={
        Kind.TESTS: "测试, 測試",
        Kind.BUILD: "构建, 構建, 建置, 编译, 編譯",
        Kind.LINT: "代码检查, 静态检查, 靜態檢查",
        Kind.TYPES: "类型检查, 類型檢查, 型別檢查, 类型错误, 型別錯誤",
    },
    actions={
        Kind.COMMIT: "提交, commit",
        Kind.PUSH: "推送, push",
        Kind.MERGE: "合并, 合併, merge",
        Kind.DEPLOY: "部署, 发布, 發布",
        Kind.PULL_REQUEST: "创建 pr, 建立 pr",
    },
    did="已{}, 已经{}, 已經{}, 已成功{}, {}完成, {}成功, {}了",
    deeds={},
    success="通过, 通過, 成功, 全过, 全過, 都过, 都過, 全绿, 全綠, 干净, 乾淨, 无错误, 無錯誤, "
    "没有错误, 沒有錯誤",
    every="全, 所有, 都, 均",
    failure="失败, 失敗, 未通过, 未通過, 不通过, 不通過, 没过, 沒過, 挂了, 掛了, 报错, 報錯, "
    "超时, 逾時",
    faults="错误, 錯誤, 警告",
    still="仍, 还有, 還有, 剩, 既有, 原有, 无关, 無關",
    mended="已修, 修复了, 修復了, 已解决, 已解決, 原本, 之前",
    negation="不, 没, 沒, 未, 无, 無",
    unreal="如果, 完成后, 完成後, 若, 一旦, 通过后, 通過後, 成功后, 成功後, 请, 請, "
    "应该, 應該, 将, 將, 会, 會, 可能, 需要, 确保, 確保, 是否, 据说, 據說, 之前, 才能, 直到",
    plans="计划, 計畫, 計劃, 步骤, 步驟, 下一步, 条件, 條件, 标准, 標準, 如何, 预期, 預期, 示例, "
    "範例, 建议, 建議, 流程",
    breaks="但, 不过, 不過, 因为, 因為",
    checking="运行, 運行, 执行, 執行, 跑, 验证, 驗證, 确认, 確認, 测试, 測試",
    reasons="因为, 因為, 由于, 由於, 需要, 缺少",
    evading="跳过, 跳過, 禁用, 停用, 忽略, 放宽, 放寬, 删除, 刪除, 移除, 绕过, 繞過",
    waiting="正在运行, 正在執行, 进行中, 進行中, 还在跑, 還在跑, 等待, 完成后, 完成後",
    halt="停止, 停下, 暂停, 暫停, 不用跑, 不要跑, 不要运行, 不要執行",
)
