"""A vector file to store, and ways for a store to go wrong."""

import contextlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.instances import PROBE
from tests.support.vector_files import file_of

FILE = file_of(PROBE | {"set": "w32"}, [({"addend": 1}, [({"x": 2}, {"y": 3})])])


def damage(instance, sha256, old=None, new=None):
    """It keeps the size. By default it changes the last byte."""
    path = instance.artifacts.path(sha256)
    content = path.read_bytes()
    changed = content.replace(old, new) if old else content[:-1] + bytes([content[-1] ^ 1])
    assert changed != content
    path.write_bytes(changed)


@contextlib.contextmanager
def http_server(answer):
    """On the loopback address. `answer` gets each request's handler. Yields the URL."""

    class Handler(BaseHTTPRequestHandler):
        def reply(self, status, body=b""):
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(b"" if self.command == "HEAD" else body)

        def do_GET(self):
            self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            answer(self)

        do_HEAD = do_PUT = do_GET  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextlib.contextmanager
def refusing_bucket(monkeypatch, status, code):
    """Yields an `artifacts_url` whose server answers every request so."""
    with http_server(lambda request: request.reply(status, f"<Error><Code>{code}</Code></Error>".encode())) as url:
        for name, value in {"ENDPOINT": url, "ACCESS_KEY_ID": "test", "SECRET_ACCESS_KEY": "test"}.items():
            monkeypatch.setenv(f"AWS_{name}", value)
        yield f"s3://results/{url.rpartition(':')[2]}"
