"""The source as people would fetch it: from a git repository, or from a server on loopback."""

import atexit
import shutil
import subprocess
import tempfile
import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.support.home import copy_source


class _Handler(SimpleHTTPRequestHandler):
    def copyfile(self, source, outputfile):
        """With `?half`, promise the whole file and hang up in the middle of it."""
        content = source.read()
        outputfile.write(content[: len(content) // 2] if "?half" in self.path else content)

    def log_message(self, *_):
        pass


@cache
def _downloads():
    scratch = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, scratch)
    source, folder = copy_source(Path(scratch, "backcheck-main")), Path(scratch, "served")
    for form in ("gztar", "zip"):
        shutil.make_archive(str(folder / "source"), form, scratch, source.name)
    for script in source.glob("install.*"):
        shutil.copy(script, folder)
    return folder


def serve(test):
    """Serve the scripts, source.tar.gz and source.zip while the test runs. Returns the URL."""
    folder = shutil.copytree(_downloads(), test.root / "served")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=str(folder)))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    test.addCleanup(server.server_close)
    test.addCleanup(server.shutdown)
    return f"http://127.0.0.1:{server.server_port}"


def git_url(test):
    source = copy_source(test.root.parent / "repository", bytecode=False)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in (["init"], ["add", "."], [*author, "commit", "-m", "Source"]):
        subprocess.run(["git", *words], cwd=source, env=test.env, capture_output=True, check=True)
    return source.as_uri()
