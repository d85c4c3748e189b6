"""Models that a reader might write, which the search was not built around."""

from helpers.bandits import Model, RescorlaWagner, softmax


class Forgetful(RescorlaWagner):
    """The values of the options left alone fade back to where they began."""

    parameters = {**RescorlaWagner.parameters, "forget": (0, 1)}

    def update(self, Q, chosen, reward):
        return Q + self.alpha * chosen * (reward - Q) + self.forget * (1 - chosen) * (0.5 - Q)


class Counterfactual(RescorlaWagner):
    """Supposes that the options left alone would have paid the opposite."""

    parameters = {**RescorlaWagner.parameters, "alpha_other": (0, 1)}

    def update(self, Q, chosen, reward):
        return Q + self.alpha * chosen * (reward - Q) + self.alpha_other * (1 - chosen) * (1 - reward - Q)


class Lapsing(Model):
    """Picks at random on a share of the trials."""

    parameters = {**RescorlaWagner.parameters, "lapse": (0, 1)}

    def start(self):
        return {"Q": 0.5}

    def probabilities(self, Q):
        return (1 - self.lapse) * softmax(self.beta * Q) + self.lapse / self.options

    def update(self, Q, chosen, reward):
        return Q + self.alpha * chosen * (reward - Q)
