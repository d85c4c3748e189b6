import numpy as np
import pandas as pd

from helpers import preferences as p


def test_profiles_are_drawn_with_no_line_between_categories():
    profiles = pd.DataFrame({"art": [150, 50], "food": [80, 120]}, index=["a", "b"])
    drawn = {line.get_label(): line for line in p.plot_profiles(profiles).lines}
    for user, scores in profiles.iterrows():
        assert drawn[user].get_linestyle() == "None"
        assert list(drawn[user].get_ydata()) == scores.tolist()
        assert np.round(drawn[user].get_xdata()).tolist() == [0, 1]
