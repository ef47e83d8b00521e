"""Finds the licence notice of every file in the bundle, and names the files that have none."""

import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from importlib import metadata
from pathlib import Path

from tools.trial import ROOT

KEPT = ROOT / "tools" / "licences"
"""The notices that wheels lack."""

_OURS = ("irl_engine", "irl_gui", "resources", "docs", "main.py", "build")
_LICENCE = re.compile(r"\.dist-info/.*(licen[cs]e|copying|notice)", re.IGNORECASE)
_DESCRIPTION = re.compile(r"\.dist-info/(sboms/|METADATA$)")
_BINARY = re.compile(r"\.(so(\.\d+)*|dll|pyd|dylib)$|\.framework/")
_PYTHONS_OWN = re.compile(r"(lib)?python3|Python$")
# Rust leaves the path of a crate's source in its error messages.
_CRATE = re.compile(rb"(?:registry[/\\]src[/\\][\w.-]+|rust[/\\]deps)[/\\]([\w-]+)-\d+\.\d+\.\d+")


class Notices:
    """Those of the ``sources`` that a bundle was made from."""

    def __init__(self, sources: Collection[Path]) -> None:
        self.files = {Path("Python", "LICENSE.txt"): _pythons_licence()}
        """Where each notice goes, and where it comes from."""
        self.gaps: list[str] = []
        owners = {
            Path(file.locate()).resolve(): wheel
            for wheel in metadata.distributions()
            for file in wheel.files or ()
        }
        # PyInstaller's own code starts each program.
        shipped: dict[str, list[Path]] = defaultdict(list, pyinstaller=[])
        for source in sorted({source.resolve() for source in sources}):
            if source in owners:
                shipped[owners[source].name].append(source)
            elif not _is_ours(source) and not _is_pythons(source):
                self._add_system_file(source)
        for name, files in shipped.items():
            self._add_wheel(metadata.distribution(name), files)

    def _add_wheel(self, wheel: metadata.Distribution, shipped: list[Path]) -> None:
        name, has_licence = wheel.name.lower().replace("_", "-"), False
        for file in wheel.files or ():
            is_licence = bool(_LICENCE.search(file.as_posix()))
            if is_licence or _DESCRIPTION.search(file.as_posix()):
                self.files[Path(name, *file.parts[1:])] = Path(file.locate())
            has_licence |= is_licence
        home = Path(wheel.locate_file("")).resolve()
        binaries = {
            file.relative_to(home).as_posix(): file.read_bytes()
            for file in shipped
            if _BINARY.search(file.as_posix())
        }
        if (listing := KEPT / f"{name}.toml").exists():
            self.gaps += listing_gaps(listing, wheel.version, binaries)
        elif not has_licence:
            self.gaps.append(f"{name} has no licence file: add {listing}")
        elif any(map(_CRATE.search, binaries.values())):
            self.gaps.append(f"{name} has Rust crates built in: add {listing}")

    def _add_system_file(self, source: Path) -> None:
        own = KEPT / source.name / "copyright"
        package = _debian_package(source)
        if package and (notice := Path("/usr/share/doc", package, "copyright")).exists():
            self.files[Path(package, "copyright")] = notice
        elif not own.exists():
            self.gaps.append(f"{source} has no notice: put it in {own}")


def listing_gaps(listing: Path, version: str, binaries: dict[str, bytes]) -> Iterator[str]:
    """What a wheel ships that our list of its parts does not account for."""
    listed = tomllib.loads(listing.read_text(encoding="utf-8"))
    if not f"{version}.".startswith(f"{listed['version']}."):
        yield f"{listing.name} is for version {listed['version']}: check it against {version}"
    for licence in sorted({licence for part in listed["parts"] for licence in part["licences"]}):
        if not (listing.parent / "texts" / f"{licence}.txt").exists():
            yield f"{listing.name} names {licence}, which has no text"
    names = {name for part in listed["parts"] for name in part["names"]}
    for binary, content in binaries.items():
        if not any(fnmatchcase(binary, pattern) for pattern in listed["binaries"]):
            yield f"{listing.name} does not cover {binary}"
        for crate in sorted({crate.decode() for crate in _CRATE.findall(content)} - names):
            yield f"{listing.name} does not list the crate {crate}"


def _pythons_licence() -> Path:
    homes = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    return next(home / "LICENSE.txt" for home in homes if (home / "LICENSE.txt").exists())


def _is_ours(source: Path) -> bool:
    return any(source.is_relative_to((ROOT / each).resolve()) for each in _OURS)


def _is_pythons(source: Path) -> bool:
    homes = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix, "DLLs"))
    inside = any(source.is_relative_to(home.resolve()) for home in homes)
    return (inside and "site-packages" not in source.parts) or bool(_PYTHONS_OWN.match(source.name))


def _debian_package(source: Path) -> str | None:
    if not shutil.which("dpkg"):
        return None
    # dpkg knows some of /usr/lib by its older name, /lib.
    paths = {str(source), str(source).removeprefix("/usr")}
    owners = subprocess.run(["dpkg", "--search", *paths], capture_output=True, text=True)
    found = re.search(r"^[\w.+-]+(?=:)", owners.stdout, re.MULTILINE)
    return found[0] if found else None
