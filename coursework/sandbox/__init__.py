"""Run a student's code where it can harm nothing: in bubblewrap, or in a container."""

from coursework.sandbox.bubblewrap import Bubblewrap
from coursework.sandbox.container import Container
from coursework.sandbox.interface import Limits, Sandbox, Unavailable, Unsandboxed

__all__ = ["SANDBOXES", "Limits", "Sandbox", "Unsandboxed", "find_sandbox"]

SANDBOXES: dict[str, Sandbox] = {
    "bubblewrap": Bubblewrap(),
    "podman": Container("podman"),
    "docker": Container("docker"),
}
HOW_TO_GET_ONE = """\
Students' code is only run inside a sandbox. Any one of these will do:
  macOS, Windows:  install Docker Desktop or Podman Desktop, and start it
  Debian, Ubuntu:  sudo apt install bubblewrap      (or podman)
See "Get a sandbox" in the instructor's guide.
--no-sandbox grades without one. The notebooks can then read, change and send anything you can."""


def find_sandbox(name: str | None = None) -> Sandbox:
    """The named sandbox, or else the first that works on this computer, ready for use."""
    if name == Unsandboxed.name:
        return Unsandboxed()
    reasons = []
    for candidate in [name] if name else SANDBOXES:
        try:
            return SANDBOXES[candidate].prepared()
        except Unavailable as reason:
            reasons.append(f"  {candidate} {reason}")
    raise ValueError("\n".join(["No sandbox is ready:", *reasons, HOW_TO_GET_ONE]))
