import pytest

from helpers import DataError
from workbook.site import build


def test_another_sphinx_site_is_not_overwritten(tmp_path):
    for name in (".buildinfo", "index.html"):
        (tmp_path / name).write_text("theirs")
    with pytest.raises(DataError, match="holds other files"):
        build.build(tmp_path, only=["no such page"])
    assert (tmp_path / "index.html").read_text() == "theirs"
