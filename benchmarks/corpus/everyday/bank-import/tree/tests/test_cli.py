from pathlib import Path

from spend.cli import main

DATA = Path(__file__).parent / "data"


def test_current_account_report(capsys):
    assert main([str(DATA / "current.csv")]) == 0
    assert capsys.readouterr().out == (DATA / "current.txt").read_text()


def test_card_report(capsys):
    assert main([str(DATA / "card.csv")]) == 0
    assert capsys.readouterr().out == (DATA / "card.txt").read_text()


def test_bad_row_names_its_line(tmp_path, capsys):
    path = tmp_path / "bad.csv"
    path.write_text("date,payee,amount\n2024-05-01,Shop,1.00\n2024-05-02,Shop,n/a\n")
    assert main([str(path)]) == 2
    assert "line 3" in capsys.readouterr().err


def test_missing_file(tmp_path, capsys):
    assert main([str(tmp_path / "nope.csv")]) == 2
    assert "nope.csv" in capsys.readouterr().err
