"""A stand-in for a language model's endpoint, on loopback, that follows a script."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def calls(name, **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"content": None, "tool_calls": [{"id": "1", "type": "function", "function": function}]}


class _Scripted(BaseHTTPRequestHandler):
    """A step is a message, or a function that writes the reply. The last step is repeated."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
        self.server.seen.append({"path": self.path, "key": self.headers["Authorization"], **body})
        script = self.server.script
        step = script.pop(0) if len(script) > 1 else script[0]
        with suppress(OSError):
            if callable(step):
                step(self)
            else:
                self.reply(200, json.dumps({"choices": [{"message": step}]}).encode())

    do_GET = do_POST

    def reply(self, status, content=b"", **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(*script):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Scripted) as server:
        server.script, server.seen = list(script), []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
