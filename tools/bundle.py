"""Builds a folder that runs without Python, adds the licence notices, and tries it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tools.notices import KEPT, Notices
from tools.trial import ROOT, try_commands

BUNDLE = ROOT / "dist" / "irl-workbench"
_SOURCES = ROOT / "build" / "bundle" / "sources.txt"
"""Every file that went into the bundle. The recipe writes it."""


def add_notices() -> None:
    notices = Notices(list(map(Path, _SOURCES.read_text(encoding="utf-8").splitlines())))
    if notices.gaps:
        shutil.rmtree(BUNDLE)
        sys.exit("\n".join(["No bundle was made, as licence notices are missing:", *notices.gaps]))
    licences = shutil.copytree(KEPT, BUNDLE / "licences")
    for target, source in notices.files.items():
        (licences / target).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, licences / target)


def main() -> None:
    build = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN"]
    subprocess.run([*build, "tools/bundle.spec"], cwd=ROOT, check=True)
    add_notices()
    try_commands(BUNDLE / "irl-engine", BUNDLE / "irl-workbench", {**os.environ, "PATH": ""})
    print(f"Built and tried {BUNDLE}")


if __name__ == "__main__":
    main()
