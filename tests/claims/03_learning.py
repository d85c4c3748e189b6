from claims import claim


@claim("Habit alone stays near one half, and")
def _(curves):
    return abs(curves["habit"].tail(20).mean() - 0.5) < 0.1
