import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from helpers import DataError
from helpers.tables import files as tables
from helpers.tables import formats

CLEAN = "name,score\nAnn,1.5\nBéla,2\n"
WANTED = {"who": "name", "score": "score"}


def read(tmp_path, content, name="t.csv", **options):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return contents(path, **options)


def contents(source, **options):
    table = tables.read_table(source, WANTED, **options)
    codes, names = table.labels("who")
    return list(names[codes]), table.numbers("score").tolist()


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN + "Total,3.5\n",
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        "name;score\nAnn;1,5\nBéla;2",
        "sep=;\nname;score\nAnn;1.5\nBéla;2\n",
        'Scores, "spring\n\n NAME , Score\nAnn , 1.5\n,\n\nBe\u0301la, 2.0\n\n  \n',
        ",score,name,\n0,1.5,Ann,\n1,2,Béla,\n",
        '"name","score","note"\n"Ann","1.5","two\nlines"\n"Béla","2",""\n',
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_result(tmp_path, text):
    assert read(tmp_path, text, "my scöres.CSV") == (["Ann", "Béla"], [1.5, 2])


def test_the_sheet_with_the_table_is_found(tmp_path):
    rows = [["Scores"], [], [None, "Name", "Score"], [None, "Ann", 1.5], [], [None, "Béla", "2"]]
    path = workbook(tmp_path / "t.xlsx", notes=[["Read me"]], scores=rows)
    assert contents(path) == (["Ann", "Béla"], [1.5, 2])


def test_two_sheets_with_the_table_are_ambiguous(tmp_path):
    path = workbook(tmp_path / "t.xlsx", a=[["name", "score"], ["x", 1]], b=[["name", "score"], ["y", 2]])
    with pytest.raises(DataError, match="sheets a, b"):
        contents(path)
    assert contents(path, sheet="b") == (["y"], [2])


def test_an_error_cell_does_not_pass_for_an_empty_one(tmp_path):
    with pytest.raises(DataError, match="row 2.*not a number"):
        contents(workbook(tmp_path / "t.xlsx", a=[["name", "score"], ["x", "#DIV/0!"]]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("name,score\n", "no rows"),
        (
            "name,scores_x\nAnn,1\n",
            "no column 'score'. Its columns are name, scores_x. Did you mean 'scores_x'",
        ),
        ("name,score,score\nAnn,1,2\n", "2 columns named"),
        ("Title\n\nname,score\nAnn,1\n\nBo,ten\n", r"t.csv, column 'score', row 6 \('ten'\): not a number"),
        ("name,score\nAnn,1,5\n", "more cells than column names in rows 2"),
        ('name,score\nAnn,"1,500"\n', "thousands or decimals"),
        ("name,score\n,1\n", "row 2.*empty"),
        ("name,score\nAnn,1e999\n", "finite"),
        ('name,score\n"Ann,1\n', "not a regular table"),
        (CLEAN.encode("cp1252"), "not UTF-8"),
        (CLEAN.encode("utf-16"), "encoding='utf-16'"),
    ],
)
def test_a_bad_file_gets_its_cause(tmp_path, content, message):
    with pytest.raises(DataError, match=message):
        read(tmp_path, content)


def test_another_encoding_can_be_named(tmp_path):
    assert read(tmp_path, CLEAN.encode("utf-16"), encoding="utf-16") == (["Ann", "Béla"], [1.5, 2])


def test_names_are_not_mistaken_for_numbers_or_gaps(tmp_path):
    assert read(tmp_path, "name,score\n007,1\n7,2\nNA,3\n")[0] == ["007", "7", "NA"]
    assert read(tmp_path, "name,score\n7,1\n7.0,2\n")[0] == [7, 7]


def test_unreadable_files_are_named(tmp_path):
    with pytest.raises(DataError, match="Cannot read .*nowhere.csv"):
        contents(tmp_path / "nowhere.csv")
    with pytest.raises(DataError, match="damaged"):
        read(tmp_path, CLEAN, "t.xlsx")


def test_size_limits_count_what_a_workbook_unpacks_to(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "MAX_BYTES", 5000)
    with zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", "0" * 100_000)
    with pytest.raises(DataError, match="holds more than"):
        contents(tmp_path / "t.xlsx")


def test_a_dataframe_is_left_as_it_was():
    frame = pd.DataFrame({"Name": [" Ann", None], "score": ["1", np.nan]})
    before = frame.copy()
    assert contents(frame) == (["Ann"], [1])
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize("cells", ["1.250;0,5", "1 250;0.5", '"1,250";0.5', "1.250,0;0,5", "1,250.0;0.5"])
def test_thousands_are_told_from_decimals_by_the_other_numbers(tmp_path, cells):
    first, second = cells.split(";")
    assert read(tmp_path, f"name;score\na;{first}\nb;{second}\n")[1] == [1250, 0.5]
    assert read(tmp_path, "name;score\na;1.250\nb;0.5\n")[1] == [1.25, 0.5]
    with pytest.raises(DataError, match="thousands or decimals"):
        read(tmp_path, "name;score\na;1.250\nb;980\n")


@pytest.mark.parametrize(
    ("form", "odd", "value"),
    [("{}.25", "null", np.nan), ("{}.25", "1,250.5", 1250.5), ("{}", "1_000", None), ("{}.250", "980", None)],
)
def test_a_long_column_is_read_like_a_short_one(form, odd, value):
    cells = [form.format(n) for n in range(1, 300)]
    frame = pd.DataFrame({"name": "a", "score": [*cells, odd]})
    if value is None:
        with pytest.raises(DataError, match="not a number|thousands or decimals"):
            contents(frame)
    else:
        np.testing.assert_array_equal(contents(frame)[1], [*map(float, cells), value])


@pytest.mark.parametrize("other", ["2.500.000", "2.500,5"])
def test_a_point_that_groups_thousands_elsewhere_is_not_taken_for_a_decimal(tmp_path, other):
    with pytest.raises(DataError, match="thousands or decimals"):
        read(tmp_path, f"name;score\na;1.250\nb;{other}\n")


def test_a_stray_quote_does_not_swallow_rows(tmp_path):
    with pytest.raises(DataError, match="Check its quotes"):
        read(tmp_path, 'name\tscore\n"Dune is out\t1\nBo\t2\n27" screen\t3\n')


def test_names_that_differ_only_in_case_are_one(tmp_path):
    assert read(tmp_path, "name,score\np1,1\nP1,2\nP1 ,3\nP1,4\n")[0] == ["P1"] * 4
