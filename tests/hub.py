"""A stand-in for the Hugging Face Hub on loopback, with the routes that pushing and loading use."""

import base64
import hashlib
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

TOKEN = "hf_dummy_token_for_tests"
OWNER = "lab"
GATED = "big/gated-model"


class Repository:
    def __init__(self, private):
        self.private, self.files = private, {}

    @property
    def commit(self):
        return hashlib.sha1(b"".join(name.encode() + data for name, data in self.files.items())).hexdigest()


class Handler(BaseHTTPRequestHandler):
    """Repositories are keyed by ("models" or "datasets", id)."""

    def reply(self, body, status=200, **headers):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content_Length": len(data), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else data)

    @property
    def trusted(self):
        return self.headers["Authorization"] == f"Bearer {TOKEN}"

    def do_POST(self):
        body, repositories = self.rfile.read(int(self.headers["Content-Length"])), self.server.repositories
        if self.path == "/api/validate-yaml":
            return self.reply({})
        if not self.trusted:
            return self.reply({"error": "Invalid credentials"}, 401)
        if self.path == "/api/repos/create":
            asked = json.loads(body)
            kind, name = f"{asked.get('type') or 'model'}s", f"{asked.get('organization') or OWNER}/{asked['name']}"
            private = asked.get("private") is True or asked.get("visibility") == "private"
            repositories.setdefault((kind, name), Repository(private))
            return self.reply({"url": f"{self.server.endpoint}/{'datasets/' * (kind == 'datasets')}{name}"})
        kind, name, verb = re.match(r"/api/(\w+)/([^/]+/[^/]+)/(\w+)", self.path).groups()
        if verb == "preupload":
            answer = {"uploadMode": "regular", "shouldIgnore": False}
            return self.reply({"files": [{"path": each["path"], **answer} for each in json.loads(body)["files"]]})
        repository = repositories[kind, name]
        for line in map(json.loads, body.splitlines()):
            if line["key"] == "file":
                repository.files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
            elif line["key"] == "deletedFile":
                del repository.files[line["value"]["path"]]
        commit = repository.commit
        return self.reply({"commitUrl": f"{self.server.endpoint}/{name}/commit/{commit}", "commitOid": commit})

    def do_GET(self):
        route = r"(?:/api)?(?:/(models|datasets))?/([^/]+/[^/]+)(?:/(\w+)/[^/]+/?(.*))?"
        match = re.fullmatch(route, unquote(urlsplit(self.path).path))
        kind, name, verb, path = match.groups() if match else (None,) * 4
        if name == GATED:
            return self.reply({"error": "Access is restricted"}, 403, X_Error_Code="GatedRepo")
        repository = self.server.repositories.get((kind or "models", name))
        if repository is None or (repository.private and not self.trusted):
            return self.reply({"error": "Repository not found"}, 404, X_Error_Code="RepoNotFound")
        files, commit = repository.files, repository.commit
        digests = {name: hashlib.sha1(data).hexdigest() for name, data in files.items() if name.startswith(path or "")}
        if verb == "resolve" and path in files:
            return self.reply(files[path], ETag=f'"{digests[path]}"', X_Repo_Commit=commit)
        if verb == "tree" and (digests or not path):
            return self.reply(
                [{"type": "file", "path": n, "size": len(files[n]), "oid": d} for n, d in digests.items()]
            )
        if verb in (None, "revision"):
            return self.reply({"id": name, "sha": commit, "siblings": [{"rfilename": each} for each in files]})
        return self.reply({"error": "Entry not found"}, 404, X_Error_Code="EntryNotFound", X_Repo_Commit=commit)

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@contextmanager
def serving():
    """Yields the server; `environment(home)` points a new process at it, with an empty cache."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.repositories, server.endpoint = {}, f"http://127.0.0.1:{server.server_port}"
        server.environment = lambda home: {
            "HF_ENDPOINT": server.endpoint,
            "HF_TOKEN": TOKEN,
            "HF_HOME": str(home),
            "HF_HUB_CACHE": str(home / "hub"),
            "HF_HUB_DISABLE_XET": "1",
            "HF_HUB_OFFLINE": "0",
            "NO_PROXY": "127.0.0.1",
        }
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
