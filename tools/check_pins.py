"""Resolve each set of requirements, from wheels alone, for each platform on which it should install."""

import os
import subprocess
import sys

PLATFORMS = {
    "Linux on x86-64": "x86_64-manylinux_2_28",
    "Linux on ARM": "aarch64-manylinux_2_28",
    "macOS on Intel": "x86_64-apple-darwin",
    "macOS on ARM": "aarch64-apple-darwin",
    "Windows on x86-64": "x86_64-pc-windows-msvc",
    "Windows on ARM": "aarch64-pc-windows-msvc",
}
OLDEST, NEWER = "3.11.0", "3.13"

LIBRARY = ["pyproject.toml", "--constraints", "requirements.txt"]
COURSE = [*LIBRARY, "--extra", "lab"]
DEVELOPMENT = ["requirements.txt", "pyproject.toml"]
NEURAL = [*LIBRARY, "--extra", "neural"]
DATA = [*LIBRARY, "data_prep/requirements.txt"]

EVERYWHERE = list(PLATFORMS)
BAR_WINDOWS_ON_ARM = [name for name in PLATFORMS if name != "Windows on ARM"]
PROMISES = [  # what, its files, its Python, its platforms
    ("the library", LIBRARY, OLDEST, EVERYWHERE),
    ("the course", COURSE, NEWER, EVERYWHERE),
    ("development", DEVELOPMENT, OLDEST, BAR_WINDOWS_ON_ARM),
    ("development", DEVELOPMENT, NEWER, BAR_WINDOWS_ON_ARM),
    (
        "the neural extra",
        NEURAL,
        NEWER,
        ["Linux on x86-64", "Linux on ARM", "macOS on ARM", "Windows on x86-64"],
    ),
    ("make data", DATA, OLDEST, ["Linux on x86-64"]),
]


def conflict(files: list[str], python: str, platform: str) -> str:
    """Why the requirements cannot be installed, if they cannot."""
    target = ["--python-version", python, "--python-platform", PLATFORMS[platform]]
    wheels = ["--only-binary", ":all:", "--no-binary", "wittgenstein"]  # it is pure Python, but has no wheel
    done = subprocess.run(
        [sys.executable, "-m", "uv", "pip", "compile", "--quiet", *wheels, *target, *files],
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"},
        capture_output=True,
        encoding="utf-8",
    )
    return done.stderr if done.returncode else ""


def main() -> int:
    failed = False
    for what, files, python, platforms in PROMISES:
        for platform in platforms:
            reason = conflict(files, python, platform)
            print(f"{what}, Python {python}, {platform}: {reason or 'resolves'}")
            failed = failed or bool(reason)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
