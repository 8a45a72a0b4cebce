"""Serve the page on this computer alone, at an address that no other site can guess."""

import contextlib
import json
import secrets
import sqlite3
import threading
import webbrowser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from coursework.grade.desk import Desk
from coursework.grade.marking.pile import Change, pile, save
from coursework.grade.reports.write import write_reports

HERE = Path(__file__).parent
FILES = {
    "": ("text/html", HERE / "mark.html"),
    "mark.js": ("text/javascript", HERE / "mark.js"),
    "mark.css": ("text/css", HERE / "mark.css"),
    "page.css": ("text/css", HERE.parent / "reports" / "templates" / "page.css"),
}
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
MAX_REQUEST = 2**20


class Server(ThreadingHTTPServer):
    def __init__(self, desk: Desk) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.desk, self.lock, self.report = desk, threading.Lock(), ""
        self.host, self.token = f"127.0.0.1:{self.server_port}", secrets.token_urlsafe(24)
        self.url = f"http://{self.host}/{self.token}/"

    def answer(self, page: str, body: bytes) -> dict[str, Any]:
        self.desk.read_sheet()
        if page == "mark":
            return save(self.desk, Change.model_validate_json(body))
        if page == "bank":
            question, comments = json.loads(body)
            self.desk.configure({f"{question} bank": json.dumps(comments)})
        elif page == "finish":
            self.report = write_reports(self.desk)
            statuses = [row.status for row in self.desk.standings().values()]
            return {"unmarked": statuses.count("needs marking")}
        return pile(self.desk) if page == "pile" else {}


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        if (page := self._page()) not in FILES:
            return self._send(403, "Open the address that 'mark' printed.")
        kind, path = FILES[page]
        return self._send(200, path.read_text(encoding="utf-8"), kind)

    def do_POST(self) -> None:
        if (page := self._page()) not in ("pile", "mark", "bank", "finish"):
            return self._send(403, "Open the address that 'mark' printed.")
        try:
            body = self.rfile.read(min(abs(int(self.headers["Content-Length"] or 0)), MAX_REQUEST))
            with self.server.lock:
                reply = self.server.answer(page, body)
        except (ValueError, OSError, sqlite3.Error) as error:
            return self._send(400, str(error))
        self._send(200, json.dumps(reply), "application/json")
        return self.server.shutdown() if page == "finish" else None

    def log_message(self, format: str, *args: object) -> None:
        pass

    def _page(self) -> str:
        """What is asked for, unless another site is asking."""
        token, _, page = self.path.removeprefix("/").partition("/")
        ours = f"http://{self.server.host}"
        local = self.headers["Host"] == self.server.host and self.headers["Origin"] in (None, ours)
        known = secrets.compare_digest(token.encode(), self.server.token.encode())
        return page if local and known else "refused"

    def _send(self, status: int, text: str, kind: str = "text/plain") -> None:
        self.send_response(status)
        for name, value in (HEADERS | {"Content-Type": f"{kind}; charset=utf-8"}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())


def mark(folder: Path, browser: bool) -> str:
    with Desk(folder, "mark") as desk:
        desk.read_sheet()
        if not pile(desk)["answers"]:
            raise ValueError("There is no written answer to mark. Run 'grade' first.")
        with Server(desk) as server, contextlib.suppress(KeyboardInterrupt):
            print(f"Mark at {server.url}\nChoose Finish there, or press Ctrl-C here.", flush=True)
            if browser:  # in a thread, since a browser may not return until it is closed
                threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
            server.serve_forever()
        server.lock.acquire()  # for good, so that nothing is saved after the reports
        return server.report or write_reports(desk)
