import numpy as np

from claims import claim


@claim("her decision outranks it")
def _(miner, call):
    return not miner.predict(call).item()


@claim("it left most of our rows unique")
def _(alone):
    return alone.mean() > 0.5


@claim("People stay near themselves.")
def _(found):
    return found.sum() >= 8


@claim("By fifty, nearly all of it lies on the diagonal.")
def _(recognised):
    return recognised(1) < 9 and recognised(50) >= 16


@claim("Here the match mostly fails.")
def _(matched, looks):
    return matched(looks["tv"], looks["phone"]).mean() < 0.5


@claim("The error falls fast up to 50 samples, and little after that.")
def _(rmse):
    return rmse[1] - rmse[50] > 3 * abs(rmse[50] - rmse[150])


@claim("Precision varies less than recall.")
def _(table):
    return np.ptp(table["precision"].dropna()) < np.ptp(table["recall"])


@claim("lower with title alone, and lowest with the app alone")
def _(table):
    recall = table["recall"]
    return recall["title, place"] > recall["title"] and recall.idxmin() == "app alone"


@claim("Activity and time of day matter least")
def _(table):
    recall = table["recall"]
    return recall["everything"] - recall["title, place"] < recall["title, place"] - recall["title"]


@claim("they are also the most useful input")
def _(table):
    return table["recall"]["place"] < table["recall"]["title"]


@claim("Some people lose nothing, and the worst served loses over twice")
def _(loss, overall):
    return loss.min() == 0 and loss.max() > 2 * overall


@claim("Luck seldom does")
def _(as_wide):
    return np.mean(as_wide) < 0.05
