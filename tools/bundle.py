"""Builds a folder that runs without Python, adds the licence notices, and tries it."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from tools.trial import ROOT, try_commands

BUNDLE = ROOT / "dist" / "irl-workbench"
_NOTICE = re.compile(r"\.dist-info/(.*(licen[cs]e|copying|notice|sbom)|metadata$)", re.IGNORECASE)


def dependencies(name: str) -> set[str]:
    requirements = map(Requirement, metadata.requires(name) or ())
    direct = {each.name for each in requirements if not each.marker or each.marker.evaluate()}
    return direct.union(*map(dependencies, direct))


def notices() -> dict[Path, Path]:
    """Where each goes, and where it comes from."""
    homes = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    python = next(home / "LICENSE.txt" for home in homes if (home / "LICENSE.txt").exists())
    found = {Path("Python", "LICENSE.txt"): python}
    for name in {"pyinstaller", *dependencies("irl-workbench")}:
        for file in metadata.files(name) or ():
            if _NOTICE.search(file.as_posix()):
                found[Path(name, *file.parts[1:])] = Path(file.locate())
    if shutil.which("dpkg"):
        libraries = [f"*/{each.name}" for each in (BUNDLE / "_internal").glob("lib*.so*")]
        owners = subprocess.run(["dpkg", "--search", *libraries], capture_output=True, text=True)
        for package in re.findall(r"^[\w.+-]+(?=:)", owners.stdout, re.MULTILINE):
            found[Path(package, "copyright")] = Path("/usr/share/doc", package, "copyright")
    return found


def main() -> None:
    build = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN"]
    subprocess.run([*build, "tools/bundle.spec"], cwd=ROOT, check=True)
    licences = shutil.copytree(ROOT / "tools" / "licences", BUNDLE / "licences")
    for target, source in notices().items():
        (licences / target).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, licences / target)
    try_commands(BUNDLE / "irl-engine", BUNDLE / "irl-workbench", {**os.environ, "PATH": ""})
    print(f"Built and tried {BUNDLE}")


if __name__ == "__main__":
    main()
