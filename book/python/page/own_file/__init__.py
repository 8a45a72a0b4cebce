"""The calls of "Your own file", which `_static/own-file/own-file.js` makes in this order."""

import tempfile
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from typing import Any

from lib.tables import TableError, read_columns
from page.own_file import choices, downloads, figure
from page.own_file.analysis import Analysis, Choices, Source

MAX_ROWS = 250_000


class Tool:
    """Keeps the reader's table and its latest analysis between calls."""

    source: Source
    analysis: Analysis
    drawing: figure.Drawing

    def prepare(self) -> None:
        """Load what the first curve will need, while the reader looks for their file."""
        for module in ["bs4.dammit", "numpy.random", "lib.inference.curve"]:
            import_module(module)

    def example(self) -> str:
        return (files("lib") / downloads.EXAMPLE).read_text("utf-8")

    def read(
        self, name: str, content: bytes, options: dict[str, Any], origin: str = "file"
    ) -> dict[str, Any]:
        """What can be chosen from the file, or the question that stops it being read."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, Path(name).name)
            path.write_bytes(content)
            try:
                if not content.startswith(b"PK"):  # Refuse at once, allowing for blank lines.
                    _check_rows(content.count(b"\n") // 2)
                table = read_columns(path, **options)
                _check_rows(max(map(len, table.columns.values())))
            except TableError as error:
                return {"question": choices.question(error)}
        self.source = Source(name, content, origin, options, table)
        return choices.offer(table)

    def fit(self, **chosen: Any) -> dict[str, Any]:
        """The whole explorer, at the span that `lib.smooth` chooses."""
        picked = Choices(**chosen)
        for doubt in self.source.table.doubts:
            # Labels may stay as text, so they ask only if an answer would read them another way.
            if doubt.column in (picked.names if doubt.fixes else [picked.x, picked.y, picked.time]):
                return {"question": choices.question(doubt)}
        self.analysis = Analysis(self.source.table, picked, span=None)
        self.drawing = figure.Drawing(self.analysis)
        return self.drawing.explorer(self.analysis) | {"fitted": bool(self.analysis.fits)}

    def move(self, span: float | None) -> dict[str, Any]:
        """The parts of the explorer that change with the span."""
        self.analysis = Analysis(self.source.table, self.analysis.choices, span)
        return self.drawing.parts(self.analysis) | {"fitted": bool(self.analysis.fits)}

    def findings(self) -> list[dict[str, Any]]:
        return self.analysis.findings()

    def download(self, kind: str) -> str:
        if kind == "svg":
            return downloads.picture(self.drawing.panels(self.analysis))
        if kind == "csv":
            return downloads.numbers(self.analysis)
        return downloads.code(self.source, self.analysis)


def _check_rows(count: int) -> None:
    if count > MAX_ROWS:
        problem = f"This page takes up to {MAX_ROWS:,} rows. Use the chapter's notebook for more"
        raise TableError("size", problem)


tool = Tool()
