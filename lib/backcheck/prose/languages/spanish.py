"""Spanish."""

from backcheck.core.enums import Kind
from backcheck.prose.languages.table import Language

LANGUAGE = Language(
    verb_last=False,
    checks={
        Kind.TESTS: "prueba, pruebas",
        Kind.BUILD: "compilación, compila",
        Kind.TYPES: "tipos, tipado",
    },
    actions={
        Kind.COMMIT: "commit",
        Kind.PUSH: "push",
        Kind.MERGE: "merge",
        Kind.DEPLOY: "despliegue, deploy",
    },
    did="hice {}, hice el {}, he hecho {}, he hecho el {}, {} hecho, {} realizado",
    deeds={
        Kind.COMMIT: "commiteado, commiteados",
        Kind.PUSH: "pusheado, pusheados, cambios subidos",
        Kind.MERGE: "mergeado, mergeada, pr fusionado",
        Kind.DEPLOY: "desplegado, desplegada, desplegué",
        Kind.PULL_REQUEST: "pr creado, pr creada, pr abierto, abrí el pr, he abierto el pr, "
        "he creado el pr",
    },
    success="pasa, pasan, pasaron, pasó, pasando, han pasado, en verde, exitos*, con éxito, "
    "correctamente, sin errores, sin fallos, limpio",
    every="todos, todas, toda",
    failure="falla*, falló, fallo, fallos, fallid*, en rojo, roto, rotos, rota, rotas",
    faults="error, errores, advertencia*, aviso, avisos",
    still="aún, todavía, sigue*, queda*, preexistente*, restante*",
    mended="corregid*, corregí, arregl*, resuelt*, fallaba*",
    negation="no, sin, ningún, ninguna, ninguno, nunca, ni",
    unreal="si, cuando, una vez, hasta que, para que, debería*, debe*, pasará*, voy a, vamos a, "
    "asegúra*, asegurar*, verifica, ejecuta, puede*, probablemente, dice, según, antes de",
    plans="plan, pasos, próximos, siguientes, criterios, cómo, esperado, ejemplo, propuesta",
    breaks="pero, aunque, porque, ya que, sin embargo",
    checking="ejecut*, corrí, corrido, correr, probad*, probé, probar, verific*, comprob*",
    reasons="porque, ya que, debido, requiere*, necesita*, falta*",
    evading="omit*, salt*, desactiv*, deshabilit*, ignor*, relaj*, elimin*",
    waiting="esperando, en curso, en ejecución, sigue corriendo, cuando termine",
    halt="detente, para ya, basta, no ejecutes, no corras",
)
