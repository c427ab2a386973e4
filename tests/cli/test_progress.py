from itertools import count

from typer.testing import CliRunner

from tieout.cli import app
from tieout.cli.progress import progress


def test_a_log_gets_a_line_only_now_and_then(monkeypatch, capsys):
    with monkeypatch.context() as patch:
        patch.setattr("time.monotonic", count(step=4).__next__)
        with progress("questions") as show:
            for done in range(1, 6):
                show(done, 2000)
    assert capsys.readouterr() == ("", "3 of 2,000 questions\n")


def test_ctrl_c_in_training_says_how_to_go_on(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("tieout.cli.train.need_extra", interrupt)
    stopped = CliRunner().invoke(app, ["train", "answerer", "r.toml", "--data", ".", "-o", "run"])
    assert stopped.exit_code == 130
    assert "Run the same command" in stopped.stderr
