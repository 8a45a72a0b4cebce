"""What this book adds to Jupyter Book. `_config.yml` loads it as a Sphinx extension."""

from importlib import import_module

from sphinx.application import Sphinx

PARTS = (
    "execution exercises finishing listings numbering own_file page_python reference repository "
    "slides solutions"
)


def setup(app: Sphinx) -> None:
    for part in PARTS.split():
        import_module(f"course_book.{part}").setup(app)
