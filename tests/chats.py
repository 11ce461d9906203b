"""Stand-ins for a language model: one in memory, and one behind a loopback server."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ScriptedChat:
    """Gives its replies in turn, the last one for ever. An exception among them is raised."""

    name = "scripted"

    def __init__(self, *replies, sees=False):
        self.replies, self.sees, self.heard = replies, sees, []

    def __call__(self, messages, **settings):
        reply = self.replies[min(len(self.heard), len(self.replies) - 1)]
        self.heard.append(messages)
        if isinstance(reply, Exception):
            raise reply
        return reply


@contextmanager
def serving(answer):
    """Yield a base URL and the requests it got. `answer(body)` gives a reply's text, or (status, headers, body)."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append({"path": self.path, "key": self.headers["Authorization"], **body})
            reply = answer(body)
            if isinstance(reply, str):
                reply = 200, {}, json.dumps({"choices": [{"message": {"content": reply}}]})
            self.send_response(reply[0])
            for name, value in reply[1].items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply[2].encode())

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", requests
        finally:
            server.shutdown()
