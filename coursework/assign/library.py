"""The public masters, and private copies of them."""

from pathlib import Path

import jupytext

REPOSITORY = Path(__file__).resolve().parents[2]
MASTERS = REPOSITORY / "coursework" / "masters"


def shipped() -> list[str]:
    return sorted(path.stem for path in MASTERS.glob("*.md"))


def find(name_or_path: str) -> Path:
    path = MASTERS / f"{name_or_path}.md" if name_or_path in shipped() else Path(name_or_path)
    if not path.is_file():
        raise ValueError(f"{name_or_path} is neither a file nor one of {', '.join(shipped())}.")
    return path.resolve()


def start_private(source: Path, target: Path) -> Path:
    """Copy a master to a place where it cannot be pushed with the book."""
    target = target.resolve()
    if target.suffix not in (".md", ".ipynb"):
        target /= source.name
    if target.is_relative_to(REPOSITORY):
        raise ValueError(f"{target} is inside the repository. Choose a place outside {REPOSITORY}.")
    if target.exists():
        raise ValueError(f"{target} already exists. Choose another name.")
    target.parent.mkdir(parents=True, exist_ok=True)
    jupytext.write(jupytext.read(source), target)
    return target
