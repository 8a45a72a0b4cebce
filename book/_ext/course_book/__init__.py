"""What this book adds to Jupyter Book. `_config.yml` loads it as a Sphinx extension."""

from sphinx.application import Sphinx

from course_book import execution, exercises, page_python, repository, slides, solutions


def setup(app: Sphinx) -> None:
    for part in (execution, exercises, page_python, repository, slides, solutions):
        part.setup(app)
