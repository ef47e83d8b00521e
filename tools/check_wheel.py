"""Builds the wheel, installs it in a clean environment and uses it there."""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from tools.trial import ROOT, try_commands

OPEN_THE_WINDOW = """
from pathlib import Path
from PySide6.QtWidgets import QApplication
import irl_engine, irl_gui
from irl_gui.model.session import Session
from irl_gui.window import MainWindow

for package in (irl_engine, irl_gui):
    assert Path(package.__file__).with_name("py.typed").is_relative_to(Path.cwd().resolve())
    assert Path(package.__file__).with_name("py.typed").exists()
app = QApplication([])
window = MainWindow(Session(irl_engine.load_experiment("marsh"), Path("home")))
window.show()
while window.session.results.status.solving:
    app.processEvents()
window.help.open("Tutorial")
solved = window.session.results.final
window.close()
assert solved and "Tutorial" in window.help.manual.page.toPlainText()
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        subprocess.run([sys.executable, "-m", "build", "-q", "-o", folder, ROOT], check=True)
        venv.create(folder / "env", symlinks=os.name != "nt")
        scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
        pip = [sys.executable, "-m", "pip", "--python", folder / "env", "install", "--quiet"]
        pins = ["--no-compile", "--constraint", ROOT / "constraints.txt"]
        subprocess.run([*pip, *pins, *folder.glob("*.whl")], check=True)
        try_commands(scripts / "irl-engine", scripts / "irl-workbench")
        offscreen = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
        script = [scripts / "python", "-c", OPEN_THE_WINDOW]
        subprocess.run(script, cwd=folder, env=offscreen, check=True)
    print("The wheel works.")


if __name__ == "__main__":
    main()
