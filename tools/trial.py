"""Uses an installed copy as a user would, from outside the checkout."""

import json
import os
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).parents[1]


def try_commands(
    engine: Path, workbench: Path, environment: Mapping[str, str] = os.environ
) -> None:
    """Solve an example, sweep it, and export a figure of it."""
    with tempfile.TemporaryDirectory() as folder:

        def output(*command: str | Path) -> bytes:
            return subprocess.check_output(command, cwd=folder, env=environment)

        examples = list((ROOT / "resources" / "examples").iterdir())
        assert len(output(engine, "examples").splitlines()) == len(examples)
        assert json.loads(output(engine, "solve", "paper-5x5", "--json"))["correlation"] > 0.9
        assert b"Added 1 " in output(engine, "sweep", "paper-5x5", "-o", "a.csv", "--workers", "1")
        assert output(workbench, "--version").startswith(b"irl-workbench")
        for name, mark in (("a.png", b"PNG"), ("a.svg", b"<svg"), ("a.pdf", b"%PDF")):
            output(workbench, "courtyard", "--export", name)
            assert mark in Path(folder, name).read_bytes()
