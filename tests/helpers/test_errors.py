import numpy as np
import pytest

from helpers.errors import DataError, check_fraction, check_share


@pytest.mark.parametrize("check", [check_share, check_fraction])
def test_a_range_takes_numbers_of_any_kind_and_nothing_else(check):
    assert check("x", np.float32(0.5)) == check("x", 0.5) == 0.5
    for wrong in ("0.5", None, [0.5], np.nan, np.inf, -0.1, 101):
        with pytest.raises(DataError, match=r"^`x` must be a number [^?]*$"):
            check("x", wrong)
    with pytest.raises(DataError, match=r"Did you mean 0\.8\?"):
        check("x", 80)


@pytest.mark.parametrize("end", [0, 1])
def test_only_a_fraction_may_be_0_or_1(end):
    assert check_fraction("x", end) == end
    with pytest.raises(DataError, match="above 0 and below 1"):
        check_share("x", end)
