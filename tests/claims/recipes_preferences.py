import numpy as np

from claims import claim


@claim("The samples crowd inside the rectangles, as they should")
def _(game, areas):
    boxes = areas.query("stimulus == 'game'")

    def share_inside(x, y):
        return np.any(
            [x.between(b.left, b.right) & y.between(b.top, b.bottom) for b in boxes.itertuples()], 0
        ).mean()

    covered = ((boxes["right"] - boxes["left"]) * (boxes["bottom"] - boxes["top"])).sum() / (1280 * 720)
    return share_inside(game["x"], game["y"]) > max(2 * covered, share_inside(game["x"], 720 - game["y"]))


@claim("where it lies below the error of the category mean")
def _(curve):
    return curve.table["rmse"].min() < curve.baseline["rmse"]
