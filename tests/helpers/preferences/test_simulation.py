import numpy as np
import pandas as pd

from helpers import preferences as p
from helpers.preferences import simulation


def test_films_follow_the_four_tastes_and_two_more():
    study = p.simulate_study(400, days=1, rng=0)
    films = study.films.pivot(index="user", columns="item", values="rating").to_numpy()
    taste = study.truth.query("device == 'tv'")["taste"].to_numpy().reshape(-1, 4)
    films = films - films.mean(axis=1, keepdims=True)  # Leave out how generous each rater is.
    design = np.column_stack([taste, np.ones(400)])
    rest = films - design @ np.linalg.lstsq(design, films)[0]

    def dimensions(table):
        """Those that stand clear of the noise."""
        sizes = np.linalg.svd(table - table.mean(axis=0), compute_uv=False)
        return (sizes > 1.5 * sizes[10]).sum()

    assert (dimensions(films), dimensions(rest)) == (6, 2)


def test_films_move_no_other_draw(monkeypatch):
    """Notebooks that share one generator between studies rest on this."""
    with_films, without = np.random.default_rng(0), np.random.default_rng(0)
    p.simulate_study(5, rng=with_films)
    monkeypatch.setattr(simulation, "_films", lambda *_: None)
    p.simulate_study(5, rng=without)
    assert with_films.random() == without.random()


def test_profiles_are_drawn_with_no_line_between_categories():
    profiles = pd.DataFrame({"art": [150, 50], "food": [80, 120]}, index=["a", "b"])
    drawn = {line.get_label(): line for line in p.plot_profiles(profiles).lines}
    for user, scores in profiles.iterrows():
        assert drawn[user].get_linestyle() == "None"
        assert list(drawn[user].get_ydata()) == scores.tolist()
        assert np.round(drawn[user].get_xdata()).tolist() == [0, 1]
