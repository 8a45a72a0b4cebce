"""Serve the page on this computer alone, at an address that no other site can guess."""

import contextlib
import json
import secrets
import threading
import webbrowser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from pydantic import BaseModel

from coursework.grade.desk import Desk, open_desk
from coursework.grade.marking.pile import Marking, pile, save_marking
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


class Bank(BaseModel):
    question: str
    comments: list[str]


class Server(ThreadingHTTPServer):
    def __init__(self, desk: Desk) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.desk, self.lock = desk, threading.Lock()
        self.host, self.token = f"127.0.0.1:{self.server_port}", secrets.token_urlsafe(24)
        self.url = f"http://{self.host}/{self.token}/"


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        page = self._page()
        if page == "pile":
            with self.server.lock:
                self._send(200, json.dumps(pile(self.server.desk)), "application/json")
        elif page in FILES:
            kind, path = FILES[page]
            self._send(200, path.read_text(encoding="utf-8"), kind)
        else:
            self._send(403, "Open the address that 'mark' printed.")

    def do_POST(self) -> None:
        page, desk = self._page(), self.server.desk
        if page not in ("mark", "bank", "finish"):
            return self._send(403, "Open the address that 'mark' printed.")
        try:
            body = self.rfile.read(min(abs(int(self.headers["Content-Length"] or 0)), MAX_REQUEST))
            with self.server.lock:
                if page == "mark":
                    save_marking(desk, Marking.model_validate_json(body))
                elif page == "bank":
                    bank = Bank.model_validate_json(body)
                    desk.configure({f"{bank.question} bank": json.dumps(bank.comments)})
        except ValueError as error:
            return self._send(400, str(error))
        self._send(200, "Saved")
        if page == "finish":
            self.server.shutdown()
        return None

    def log_message(self, format: str, *args: object) -> None:
        pass

    def _page(self) -> str | None:
        """What is asked for, unless another site is asking."""
        token, _, page = self.path.removeprefix("/").partition("/")
        ours = f"http://{self.server.host}"
        local = self.headers["Host"] == self.server.host and self.headers["Origin"] in (None, ours)
        known = secrets.compare_digest(token.encode(), self.server.token.encode())
        return page if local and known else None

    def _send(self, status: int, text: str, kind: str = "text/plain") -> None:
        self.send_response(status)
        for name, value in (HEADERS | {"Content-Type": f"{kind}; charset=utf-8"}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())


def mark(root: Path, open_browser: bool = True) -> str:
    with open_desk(root, "mark") as desk:
        desk.read_sheet()
        if not pile(desk)["answers"]:
            raise ValueError("There is no written answer to mark. Run 'grade' first.")
        with Server(desk) as server, contextlib.suppress(KeyboardInterrupt):
            print(f"Mark at {server.url}")
            print(
                "Marks are saved as you go. Choose Finish there, or press Ctrl-C here.", flush=True
            )
            if open_browser:  # in a thread, since a browser may not return until it is closed
                threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
            server.serve_forever()
        with server.lock:
            return write_reports(desk)
