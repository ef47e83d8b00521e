# PyInstaller's recipe for one folder with both programs. tools/bundle.py runs it.
import re
import sys
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files

BINARY_KINDS = ("BINARY", "EXTENSION")
root = Path(SPECPATH).parent
sources = set()
unused_modules = [
    *("distributed", "hypothesis", "matplotlib", "mypy", "numba", "pytest", "setuptools"),
    *("tkinter", "unittest.mock", "PySide6.QtNetwork", "PySide6.QtDBus", "pyqtgraph.opengl"),
    *("rich", "pygments", "yaml", "jinja2", "psutil", "sympy", "charset_normalizer", "readline"),
    *("dask", "msgpack", "tornado", "ssl", "_hashlib", "sqlite3", "curses"),
]
unused_files = re.compile(
    r"Qt6?(Network|Pdf|Qml|Quick|VirtualKeyboard|EglFS|EglFs)|opengl32sw"
    r"|[/\\](translations|tls|networkinformation|egldeviceintegrations|generic|platformthemes)[/\\]"
    r"|q(eglfs|linuxfb|vnc|vkkhrdisplay|minimalegl|gif|icns|jpeg|pdf|tga|tiff|wbmp|webp)\."
)


def without_orphans(files):
    """Drops the system libraries that only the pruned files needed."""
    system = {name for name, source, _ in files if re.match(r"(/usr)?/lib/[^/]+-gnu/lib", source)}
    own = [source for name, source, kind in files if name not in system and kind in BINARY_KINDS]
    needed = {name for source in own for name, _ in get_imports(source)}
    return [each for each in files if each[0] not in system - needed or "libpython" in each[0]]


def program(name, script, console):
    analysis = Analysis(
        [str(root / script)],
        pathex=[str(root)],
        excludes=unused_modules,
        datas=[
            *((str(root / each), f"irl_engine/bundled_files/{each}") for each in ("resources", "docs")),
            *collect_data_files("pyqtgraph", includes=["colors/maps/viridis.csv"]),
        ],
    )
    files = [each for each in analysis.binaries + analysis.datas if not unused_files.search(each[0])]
    if sys.platform == "linux":
        files = without_orphans(files)
    shipped = [*files, *analysis.pure, *analysis.scripts]
    sources.update(source for _, source, kind in shipped if kind != "SYMLINK" and source != "-")
    archive = PYZ(analysis.pure)
    return EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console), files


COLLECT(
    *program("irl-workbench", "main.py", console=sys.platform == "linux"),
    *program("irl-engine", "irl_engine/__main__.py", console=True),
    name="irl-workbench",
)
Path(workpath, "sources.txt").write_text("\n".join(sorted(sources)), encoding="utf-8")
