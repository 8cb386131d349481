"""Every server that the network tests talk to, all on loopback.

usage: servers.py DIRECTORY

The directory holds server.pem and www/. Each server adds what it saw to the file `log` there.

  127.0.0.1:53          DNS: inner.test is at 127.0.0.9, *.test and the manual's two APIs at 127.0.0.2, and nothing else exists
  127.0.0.2:80 and 443  the web server, which is also on 127.0.0.9:80 and, as a local service, 127.0.0.1:8080
  127.0.0.2:7000, 7001  an echo, and one that greets first
  127.0.0.3:8888        a company's proxy, for which every name is at 127.0.0.2
"""

import base64
import gzip
import hashlib
import http.server
import json
import pathlib
import socket
import socketserver
import ssl
import sys
import threading
import time
import urllib.parse

TOP = pathlib.Path(sys.argv[1])
LOG = open(TOP / "log", "a", buffering=1)
WEB = "127.0.0.2"
BLOCK = bytes(1 << 20)


def log(line):
    LOG.write(line + "\n")


class Names(socketserver.BaseRequestHandler):
    flips = 0

    def address_of(self, name):
        if name == "flip.test":
            Names.flips += 1
            return WEB if Names.flips % 2 else "127.0.0.9"
        return "127.0.0.9" if name == "inner.test" else WEB

    def handle(self):
        packet, channel = self.request
        labels, at = [], 12
        while packet[at]:
            labels.append(packet[at + 1 : at + 1 + packet[at]].decode())
            at += packet[at] + 1
        name = ".".join(labels)
        log(f"dns {name}")
        exists = name.endswith(".test") or name in ("api.anthropic.com", "api.openai.com")
        answers = exists and packet[at + 2] == 1
        reply = packet[:2] + bytes([0x81, 0x80 if exists else 0x83, 0, 1, 0, answers, 0, 0, 0, 0]) + packet[12 : at + 5]
        if answers:
            reply += bytes([0xC0, 12, 0, 1, 0, 1, 0, 0, 0, 0, 0, 4]) + socket.inet_aton(self.address_of(name))
        channel.sendto(reply, self.client_address)


class Web(http.server.SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    crowd = None

    def __init__(self, *args):
        super().__init__(*args, directory=TOP / "www")

    def log_message(self, *args):
        pass

    def reply(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def chunks(self, pieces):
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for piece in pieces:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))
        self.wfile.write(b"0\r\n\r\n")

    def body(self):
        if "Transfer-Encoding" not in self.headers:
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        pieces = []
        while piece := self.rfile.read(int(self.rfile.readline(), 16) + 2)[:-2]:
            pieces.append(piece)
        return b"".join(pieces)

    @property
    def key(self):
        return self.headers.get("X-Api-Key") or self.headers.get("Authorization", "none")

    def do_GET(self):
        url = urllib.parse.urlsplit(self.path)
        log(f"web {self.server.server_address[0]} {self.headers['Host']} {self.path} {self.key}")
        page = getattr(self, "page_" + url.path.rpartition("/")[2], None)
        page(url.query) if page else super().do_GET()

    do_POST = do_GET

    def page_hello(self, _):
        self.reply(f"hello from {self.headers['Host']}\n".encode())

    def page_digest(self, _):
        self.reply(hashlib.sha256(self.body()).hexdigest().encode())

    def page_zeros(self, mebibytes):
        self.reply(b"", **{"Content-Length": int(mebibytes) * len(BLOCK)})
        for _ in range(int(mebibytes)):
            self.wfile.write(BLOCK)

    def page_crowd(self, count):
        """Answers nobody until that many are waiting."""
        with LOCK:
            Web.crowd = Web.crowd or threading.Barrier(int(count), action=lambda: setattr(Web, "crowd", None))
            crowd = Web.crowd
        crowd.wait(60)
        self.reply(b"together\n")

    def page_echo(self, _):
        forms = [self.key, json.dumps(self.key).replace("/", "\\/"), urllib.parse.quote(self.key, safe="")]
        forms += [base64.b64encode(("x" * offset + self.key).encode()).decode() for offset in range(3)]
        self.reply("\n".join([*forms, str(self.headers)]).encode(), X_Echo=self.key, Set_Cookie="session=1")

    def page_drip(self, _):
        self.chunks(time.sleep(0.005) or letter.encode() for letter in self.key)

    def page_zipped(self, _):
        self.reply(gzip.compress(self.key.encode()), Content_Encoding="gzip")

    def page_redirect(self, where):
        self.reply(b"", 302, Location=where.replace("KEY", urllib.parse.quote(self.key)))

    def page_events(self, _):
        """The second event waits for the test to have seen the first."""

        def events():
            yield b"first\n"
            deadline = time.monotonic() + 60
            while not (TOP / "go").exists() and time.monotonic() < deadline:
                time.sleep(0.02)
            yield b"second\n"

        self.chunks(events())

    def answer(self):
        return "You said: " + json.loads(self.body())["messages"][0]["content"]

    def page_messages(self, _):
        """Anthropic's API."""
        message = {"type": "message", "role": "assistant", "content": [{"type": "text", "text": self.answer()}]}
        self.reply(json.dumps(message).encode(), Content_Type="application/json")

    def page_completions(self, _):
        """OpenAI's, as a stream."""
        events = [json.dumps({"choices": [{"index": 0, "delta": {"content": letter}}]}) for letter in self.answer()]
        self.chunks(f"data: {event}\n\n".encode() for event in [*events, "[DONE]"])

    def page_vault(self, _):
        """GetSecretValue of AWS Secrets Manager."""
        secret = {"user": "me", "api_key": "key-of-" + json.loads(self.body())["SecretId"]}
        self.reply(json.dumps({"SecretString": json.dumps(secret)}).encode())

    def page_unsized(self, _):
        self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\nuntil the end\n")
        self.close_connection = True

    def page_socket(self, _):
        self.reply(b"", 101, Connection="Upgrade", Upgrade=self.headers.get("Upgrade", "nothing"))
        self.wfile.write(self.rfile.readline().upper())
        self.close_connection = True


class Echo(socketserver.StreamRequestHandler):
    def handle(self):
        if self.server.server_address[1] == 7001:
            self.wfile.write(b"welcome\n")
        for line in self.rfile:
            self.wfile.write(line.upper())


def pump(read, target):
    while data := read(65536):
        target.sendall(data)
    target.shutdown(socket.SHUT_WR)


class Proxy(socketserver.StreamRequestHandler):
    def handle(self):
        head = b"".join(iter(self.rfile.readline, b"\r\n"))
        method, target, _ = head.decode().split(maxsplit=2)
        log(f"proxy {method} {target}")
        if b"Proxy-Authorization: Basic " + base64.b64encode(b"me:p@ss") not in head:
            self.wfile.write(b"HTTP/1.1 407 Who are you\r\nContent-Length: 0\r\n\r\n")
            return
        is_tunnel = method == "CONNECT"
        with socket.create_connection((WEB, int(target.rpartition(":")[2]) if is_tunnel else 80)) as server:
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n") if is_tunnel else server.sendall(head + b"\r\n")
            threading.Thread(target=pump, args=(self.rfile.read1, server), daemon=True).start()
            pump(server.recv, self.connection)


class Server(socketserver.ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True
    request_queue_size = 1024

    def finish_request(self, request, client):
        if self.server_address[1] == 443:
            request = TLS.wrap_socket(request, server_side=True)
        with request:
            super().finish_request(request, client)


LOCK = threading.Lock()
TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
TLS.load_cert_chain(TOP / "server.pem")
TLS.sni_callback = lambda _, name, context: log(f"tls {name}")

for server in [
    socketserver.UDPServer(("127.0.0.1", 53), Names),
    *(Server(address, Web) for address in [(WEB, 80), (WEB, 443), ("127.0.0.9", 80), ("127.0.0.1", 8080)]),
    *(Server((WEB, port), Echo) for port in [7000, 7001]),
    Server(("127.0.0.3", 8888), Proxy),
]:
    threading.Thread(target=server.serve_forever, daemon=True).start()
(TOP / "ready").touch()
threading.Event().wait()
