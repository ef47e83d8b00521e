"""The manual's code runs, and its links lead somewhere."""

import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import irl_engine as irl
from irl_engine.cli.main import main as engine
from irl_gui.app import main as workbench
from irl_gui.commands.help import PAGE_FILES
from tools import api_page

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
def test_the_python_runs(page):
    # In a process of its own, since some of it registers methods.
    script = "\n".join(blocks(page, "python"))
    assert "Scores(correlation=" in subprocess.check_output(
        [sys.executable, "-X", "utf8", "-c", script], encoding="utf-8"
    )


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


def test_the_api_page_is_up_to_date():
    assert api_page.PAGE.read_text(encoding="utf-8") == api_page.page(), "run tools.api_page"


def test_public_functions_document_their_parameters():
    for name in irl.__all__:
        if inspect.isfunction(function := getattr(irl, name)):
            own = inspect.signature(function).parameters.keys() - {"mdp", "memo", "progress"}
            assert [each for each in own if f"``{each}``" not in function.__doc__] == [], name


def test_every_page_is_in_the_readme_and_the_help():
    pages = {page.name for page in PAGES[1:]}
    assert pages == set(PAGE_FILES.values())
    assert pages <= set(re.findall(r"\(docs/(\w+\.md)", PAGES[0].read_text(encoding="utf-8")))
