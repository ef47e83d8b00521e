import pytest

from irl_engine.cli.main import main


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, code=0):
        assert main(line.split()) == code
        output = capsys.readouterr()
        return output.err if code else output.out

    return run
