"""Check that the pins have wheels on just those computers that `run.py` accepts."""

import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
import run

# Python's name for each platform, and uv's.
PLATFORMS = {
    "linux-x86_64": "x86_64-manylinux_2_28",
    "linux-aarch64": "aarch64-manylinux_2_28",
    "win-amd64": "x86_64-pc-windows-msvc",
    "win-arm64": "aarch64-pc-windows-msvc",
    "macosx-13.0-x86_64": "x86_64-apple-darwin",
    "macosx-13.0-arm64": "aarch64-apple-darwin",
}


def fault(platform: str) -> str:
    number = "{}.{}".format(*run.VERSION)
    command = [sys.executable, "-m", "uv", "pip", "compile", "-q", "requirements.txt"]
    command += ["--only-binary=:all:", "--python-version", number]
    command += ["--python-platform", PLATFORMS[platform]]
    for attempt in ([*command, "--offline"], command):  # uv's cache often settles it.
        result = subprocess.run(attempt, cwd=run.ROOT, capture_output=True, text=True)
        if result.returncode == 0:
            break
    has_wheels, accepted = result.returncode == 0, not run.missing_wheels(run.VERSION, platform)
    if has_wheels == accepted:
        return ""
    return f"Python {number} on {platform}: {result.stderr or 'run.py refuses it needlessly'}"


if __name__ == "__main__":
    faults = [fault(platform) for platform in PLATFORMS]
    print("\n".join(filter(None, faults)) or f"The pins are right for all {len(faults)} computers.")
    sys.exit(any(faults))
