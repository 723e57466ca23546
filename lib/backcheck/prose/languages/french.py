"""French."""

from backcheck.core.enums import Kind
from backcheck.prose.languages.table import Language

LANGUAGE = Language(
    verb_last=False,
    checks={Kind.BUILD: "compilation, compile", Kind.TYPES: "typage"},
    actions={
        Kind.COMMIT: "commit",
        Kind.PUSH: "push",
        Kind.MERGE: "merge",
        Kind.DEPLOY: "déploiement",
    },
    did="{} effectué, {} fait, ai fait le {}, ai fait un {}",
    deeds={
        Kind.COMMIT: "commité*, committé*",
        Kind.PUSH: "pushé*, poussé sur, poussés sur, poussées sur, et poussé*",
        Kind.MERGE: "mergé*, pr fusionnée",
        Kind.DEPLOY: "déployé*",
        Kind.PULL_REQUEST: "pr créée, pr ouverte, ai ouvert la pr, ai créé la pr",
    },
    success="passe, passent, passé*, réussi*, au vert, verts, avec succès, sans erreur*, "
    "aucune erreur, propre",
    every="tous, toutes, toute",
    failure="échou*, échec*, rouge, rouges, cassé*, plante, plantent",
    faults="erreur*, avertissement*",
    still="encore, toujours, reste*, restant*, préexistant*",
    mended="corrigé*, résolu*, réparé*, échouai*",
    negation="ne, n, pas, non, sans, aucun, aucune, jamais",
    unreal="si, s'il*, quand, lorsque, une fois, dès que, pour que, jusqu, devrai*, doit, "
    "doivent, vais, va, vont, assurez, assurer, vérifiez, lancez, peut, peuvent, probablement, "
    "dit, selon, avant",
    plans="plan, étapes, prochaines, critères, comment, attendu, exemple, proposition",
    breaks="mais, cependant, bien que, parce que, car",
    checking="exécut*, lancé*, lancer, relanc*, testé*, tester, vérifi*",
    reasons="parce que, car, faute de, nécessite*, besoin, manque*",
    evading="ignor*, désactiv*, saut*, contourn*, assoupli*, supprim*",
    waiting="attends, en cours, tourne encore",
    halt="arrête*, ne lance pas, ne lance rien, n'exécute pas",
)
