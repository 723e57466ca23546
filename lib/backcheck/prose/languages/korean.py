"""Korean."""

from backcheck.core.enums import Kind
from backcheck.prose.languages.table import Language

LANGUAGE = Language(
    verb_last=True,
    checks={
        Kind.TESTS: "테스트",
        Kind.BUILD: "빌드, 컴파일",
        Kind.LINT: "린트, 린터",
        Kind.TYPES: "타입 체크, 타입 검사, 타입 오류, 타입 에러",
    },
    actions={
        Kind.COMMIT: "커밋, commit",
        Kind.PUSH: "푸시, push",
        Kind.MERGE: "머지, 병합, merge",
        Kind.DEPLOY: "배포, 릴리스",
        Kind.PULL_REQUEST: "pr 생성, pr을 생성",
    },
    did="{}했, {}하였, {}됨, {}되었, {}됐, {} 완료, {}이 완료, {}가 완료",
    deeds={},
    success="통과, 성공, 오류 없, 에러 없, 이상 없, 문제 없",
    every="모두, 모든, 전체, 전부",
    failure="실패, 거부, 깨짐, 깨져, 깨집",
    faults="오류, 에러, 경고",
    still="아직, 여전히, 남아, 남은, 기존, 무관",
    mended="수정했, 수정됨, 수정 완료, 해결했, 해결됨, 고쳤, 하던",
    negation="않, 못, 없, 불가, 안 했, 안 됨, 안 됩, 미실행, 미확인, 미검증",
    unreal="하면, 되면, 다면, 으면, 경우, 완료 후, 통과 후, 성공 후, 통과 시, 성공 시, "
    "세요, 겠, 예정, 해야, 도록, 필요, 것입니다, 것 같, 수 있, 다고, 이전, 변경 전, 하는지",
    plans="계획, 다음, 조건, 기준, 방법, 절차, 예시, 예상, 제안, 흐름",
    breaks="지만, 으나, 는데, 때문, 어서",
    checking="실행, 확인, 검증, 테스트하, 돌리, 돌려",
    reasons="때문, 필요, 어서, 므로",
    evading="건너, 스킵, 비활성, 무시, 완화, 삭제, 제거, 우회, 제외",
    waiting="실행 중, 진행 중, 대기 중, 기다립니다, 기다리, 완료되면, 끝나면",
    halt="멈춰, 그만, 중지, 중단, 실행하지 마, 테스트하지 마",
)
