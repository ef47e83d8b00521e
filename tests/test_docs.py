"""The manual's code runs, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

import irl_engine as irl
from irl_engine.cli.main import main as engine
from irl_gui.app import main as workbench

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def having(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)


@having("python")
def test_the_python_runs(page, capsys):
    exec("\n".join(blocks(page, "python")), {"__name__": __name__})
    assert "correlation=0." in capsys.readouterr().out


@having("sh")
def test_the_commands_run(page):
    for line in "".join(blocks(page, "sh")).splitlines():
        program, *arguments = line.split()
        assert {"irl-engine": engine, "irl-workbench": workbench}[program](arguments) == 0, line


def test_the_sample_files_load():
    for language in ("json", "csv"):
        Path(f"a.{language}").write_text(*blocks(ROOT / "docs" / "files.md", language))
    (episode,) = irl.load_demonstrations("a.csv", irl.load_world("a.json"))
    assert episode.actions.tolist() == [0, 0, -1]


def test_the_sample_lesson_loads():
    Path("a.lesson").write_text(*blocks(ROOT / "docs" / "teaching.md", "json"))
    assert workbench(["a.lesson", "--scene", "1", "--export", "a.svg"]) == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"]\(([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
