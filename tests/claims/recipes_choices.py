from claims import claim


@claim("`RescorlaWagner` leads, as it should")
def _(result):
    table = result.summary
    return {table["bic"].idxmin(), table["held_out"].idxmax(), table["wins"].idxmax()} == {"RescorlaWagner"}


@claim("These rewards came in two sizes")
def _(trials):
    return trials["reward"].nunique() == 2
