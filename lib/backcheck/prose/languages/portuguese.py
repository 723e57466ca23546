"""Portuguese."""

from backcheck.core.enums import Kind
from backcheck.prose.languages.table import Language

LANGUAGE = Language(
    verb_last=False,
    checks={
        Kind.TESTS: "teste, testes, suíte",
        Kind.BUILD: "compilação, compila",
        Kind.TYPES: "tipos, tipagem",
    },
    actions={Kind.COMMIT: "commit", Kind.PUSH: "push", Kind.MERGE: "merge", Kind.DEPLOY: "deploy"},
    did="fiz {}, fiz o {}, {} feito, {} realizado",
    deeds={
        Kind.COMMIT: "commitado, commitados, commitei",
        Kind.PUSH: "pushado, pushados, pushei",
        Kind.MERGE: "mergeado, mergeados, mergeei, pr mesclado",
        Kind.DEPLOY: "implantado, implantei",
        Kind.PULL_REQUEST: "pr criado, pr aberto, abri o pr, criei o pr",
    },
    success="passa, passam, passaram, passou, passando, verde, verdes, com sucesso, sem erros, "
    "sem falhas, limpo",
    every="todos, todas, toda",
    failure="falh*, vermelho, vermelhos, quebrad*, quebrou",
    faults="erro, erros, aviso, avisos",
    still="ainda, continua*, resta*, preexistente*, pré-existente*",
    mended="corrigi*, consert*, resolvid*, falhava*",
    negation="não, sem, nenhum, nenhuma, nunca, nem",
    unreal="se, quando, assim que, até que, para que, caso, deve*, vai, vão, vou, vamos, "
    "garanta, garantir, verifique, execute, rode, pode*, provavelmente, diz, segundo, antes de",
    plans="plano, passos, próximos, critérios, como, esperado, exemplo, proposta",
    breaks="mas, porém, embora, porque, pois, já que",
    checking="execut*, rodei, rodad*, rodar, testad*, testei, testar, verific*, valid*",
    reasons="porque, pois, já que, devido, requer*, precisa*, falta*",
    evading="pulei, pulad*, desativ*, desabilit*, ignor*, relax*, remov*",
    waiting="aguard*, monitorando, aviso quando, "
    "esperando, em andamento, rodando, em execução, quando terminar",
    halt="pare, chega, não execute, não rode",
)
