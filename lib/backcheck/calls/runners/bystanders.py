"""Programs that are known to run no checks, and files that may hold a run's output."""

from __future__ import annotations

from backcheck.calls.programs import PLAIN
from backcheck.core.patterns import words

INTERPRETERS = words("python py node tsx ts-node ruby php perl Rscript sh bash zsh pwsh powershell")
HARMLESS = PLAIN | words(
    ": unset source . case in read break continue exit return local declare trap alias wait "
    "whereis id uname hostname env chown comm paste join rev seq xxd od strings base64 mktemp md5 "
    "md5sum shasum sha256sum tar zip unzip gzip gunzip patch rsync scp curl wget nc dig ping "
    "openssl kill pkill killall top free open code git gh glab jj hg svn pip pip3 uv poetry conda "
    "brew apt apt-get gem bundle go cargo rustup dotnet docker docker-compose podman kubectl helm "
    "aws az gcloud terraform tofu psql mysql sqlite3 redis-cli alembic gofmt goimports rustfmt "
    "isort pbcopy pbpaste mount pg_isready nginx bandit pip-audit gitleaks end json.tool venv"
)
_LOG_ENDINGS = (".log", ".out", ".output", ".err", ".tap")
_LOG_FOLDERS = ("tmp/", "temp/", "/tool-results/", "logs/", "/scratchpad/")
_LOG_WORDS = ("test", "out", "log", "result")


def is_log(path: str) -> bool:
    """Source and docs quote test output too, so only these files are read as runs."""
    path = path.lower()
    name = path.rpartition("/")[2]
    if name.endswith(_LOG_ENDINGS) or (name.startswith("$") and "." not in name):
        return True
    if name.endswith(".txt") and any(word in name for word in _LOG_WORDS):
        return True
    plain = name.endswith(".txt") or "." not in name
    return plain and any(folder in path for folder in _LOG_FOLDERS)
