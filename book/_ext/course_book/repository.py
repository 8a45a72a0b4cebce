"""Point the Binder buttons and the set-up page at the repository, or leave them out."""

import re
import shutil
import subprocess
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ConfigError

BINDER_PROVIDERS = {"github.com": "gh/{owner}/{name}", "gitlab.com": "gl/{owner}%2F{name}"}
REMOTE = re.compile(
    r"(?:[a-z+]+://)?(?:[^/]*@)?"  # The scheme and any credentials, which are thrown away.
    r"(?P<host>github\.com|gitlab\.com)(?::\d+/|[:/])"
    r"(?P<owner>[\w.-]+)/(?P<name>[\w.-]+?)(?:\.git)?/?"
)
BINDER = "[Open the course on Binder]({}), or choose Binder under the rocket atop any chapter."
NO_BINDER = (
    "This copy of the book was built without a public repository, so it has no Binder buttons. "
    "Use your own computer, or the address that your instructor gives you."
)


def origin(folder: Path) -> str:
    """The git remote of the checkout whose top is `folder`, or "" if there is none."""
    if not (shutil.which("git") and (folder / ".git").exists()):
        return ""
    command = ["git", "config", "--get", "remote.origin.url"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout.strip()


def link_repository(app: Sphinx, config: Config) -> None:
    theme = config.html_theme_options
    stated = theme["repository_url"]
    found = REMOTE.fullmatch(stated or origin(Path(app.srcdir)))
    if stated and not found:
        raise ConfigError(
            "repository.url in _config.yml must be empty, or name an owner and a repository "
            "on github.com or gitlab.com"
        )
    if not found:
        theme["launch_buttons"] = {}
        config.setup_sentences = {"binder": NO_BINDER}
        return

    url = "https://{host}/{owner}/{name}".format_map(found.groupdict())
    theme.update(repository_url=url, use_repository_button=True)
    hub = theme["launch_buttons"]["binderhub_url"]
    project = BINDER_PROVIDERS[found["host"]].format_map(found.groupdict())
    binder_url = f"{hub}/v2/{project}/{theme['repository_branch']}?urlpath=lab/tree/notebooks"
    config.setup_sentences = {
        "binder": BINDER.format(binder_url) if hub else NO_BINDER,
        "repository": f"You can also clone [its repository]({url}) with git.",
    }


def fill_in_sentences(app: Sphinx, page: str, source: list[str]) -> None:
    """The set-up page marks their places with comments, which JupyterLab does not show."""
    for name, sentence in app.config.setup_sentences.items():
        source[0] = source[0].replace(f"<!-- {name} -->", sentence)


def setup(app: Sphinx) -> None:
    app.add_config_value("setup_sentences", {}, "env")
    app.connect("config-inited", link_repository)
    app.connect("source-read", fill_in_sentences)
