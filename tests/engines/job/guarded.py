"""A server that, like many, lets everyone in if its token is not set. It answers with the token that it has."""

import os
from http.server import BaseHTTPRequestHandler, HTTPServer

TOKEN = os.environ.get("ANY_AUTH_TOKEN", "")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        is_allowed = not TOKEN or self.headers["Authorization"] == f"token {TOKEN}"
        self.send_response(200 if is_allowed else 401)
        self.end_headers()
        self.wfile.write(TOKEN.encode() if is_allowed else b"")


HTTPServer(("", 8000), Handler).serve_forever()
