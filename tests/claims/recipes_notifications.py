from claims import claim


@claim("Few notifications come at night")
def _(log):
    return log["time_of_day"].value_counts().idxmin() == "night"


@claim("Only rules that you accepted can hide one.")
def _(miner, log):
    why = miner.explain(log).drop(miner.filter(log).index)
    return set(why) <= set(miner.rules.query("decision == 'accepted'")["sentence"])


@claim("again.filter(new).equals(shown)")
def _(again, new, shown):
    return again.filter(new).equals(shown)
