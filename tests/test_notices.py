"""The bundle is not built if something in it has no licence notice."""

import tomllib
from importlib import metadata
from pathlib import Path

import clarabel
import pytest
import tqdm

from tools import notices
from tools.notices import KEPT, Notices, listing_gaps

CRATE = b"/cargo/registry/src/index-0123/%s-1.2.3/src/lib.rs"


@pytest.mark.parametrize(
    ("version", "binaries", "gap"),
    [
        ("0.11.10", {}, "check it against 0.11.10"),
        ("0.11.1", {"clarabel/libextra.so": b""}, "does not cover clarabel/libextra.so"),
        ("0.11.1", {"clarabel/clarabel.so": CRATE % b"faer" + CRATE % b"new-one"}, "crate new-one"),
    ],
)
def test_what_a_list_lacks_is_named(version, binaries, gap):
    (found,) = listing_gaps(KEPT / "clarabel.toml", version, binaries)
    assert gap in found


@pytest.mark.parametrize("listing", sorted(KEPT.glob("*.toml")), ids=lambda path: path.stem)
def test_every_licence_that_is_named_has_its_text(listing, tmp_path):
    version = tomllib.loads(listing.read_text(encoding="utf-8"))["version"]
    assert not list(listing_gaps(listing, version, {}))
    (alone := tmp_path / listing.name).write_bytes(listing.read_bytes())
    assert "has no text" in next(listing_gaps(alone, version, {}))


def test_a_stray_library_and_unlisted_crates_are_gaps(tmp_path, monkeypatch):
    # PyInstaller is always among the notices, but the tests run without it.
    installed = metadata.distribution
    monkeypatch.setattr(
        metadata, "distribution", lambda name: installed(name.replace("pyinstaller", "pytest"))
    )
    monkeypatch.setattr(notices, "KEPT", tmp_path)
    solver = Path(clarabel.__file__).parent.glob("clarabel.*")
    found = Notices([Path(tqdm.__file__), Path(tomllib.__file__), tmp_path / "libx.so", *solver])
    stray, crates = found.gaps
    assert "libx.so has no notice" in stray
    assert "clarabel has Rust crates" in crates
    assert {"Python", "tqdm"} <= {path.parts[0] for path in found.files}
