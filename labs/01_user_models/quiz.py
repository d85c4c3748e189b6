"""Lab 1's paper quiz."""

from functools import cache

import numpy as np
import pandas as pd

from workbook.labs.quiz import Ask, Fill, fault, plot, question, table


@cache
def on_log(answer, columns, rows):
    """An answer's result on a small log. Papers often share one, and pandas is slow to group it."""
    return answer(pd.DataFrame(rows, columns=columns))


@question
def no_peeking(rng, belief_before):
    viewer, other = rng.sample(["Ana", "Ben"], 2)
    genre, rival = rng.sample(["comedy", "thriller"], 2)
    pairs = [
        *rng.sample([(viewer, genre)] * 2 + [(viewer, rival), (other, genre)], 4),
        *[(viewer, genre)] * 2,
    ]
    rows = [(*pair, rng.randrange(2)) for pair in pairs]
    if not rows[4][2] + rows[5][2]:
        return None
    beliefs = list(on_log(belief_before, ("viewer", "genre", "liked"), tuple(rows)))
    likes = sum(liked for *pair, liked in rows[:4] if pair == [viewer, genre])
    return Ask(
        """A service keeps a belief for each viewer and genre: (likes + 1) / (seen + 2). It uses that belief
        to predict each verdict in this log before the verdict is in.""",
        table({"Row": ["Viewer", "Genre", "Liked"], **{str(n): row for n, row in enumerate(rows, 1)}}),
        Fill("What does it predict for row 5?", beliefs[4]),
        Fill("And for row 6?", beliefs[5]),
        why=f"""Only earlier rows about {viewer} and a {genre} count. Before row 5 that is {likes} liked of 2,
        and before row 6 it is {likes + rows[4][2]} of 3.""",
    )


@question
def frozen_belief(rng, offers):
    would_like = [rng.choices([0, 1], k=2) for _ in range(7)]
    likes, seen, lines = [0, 0], [0, 0], {"comedy": [(0, 0.5)], "thriller": [(0, 0.5)]}
    for night, genre in enumerate(offers(np.array(would_like), 8), 1):
        likes[genre] += would_like[night - 1][genre]
        seen[genre] += 1
        for k, line in enumerate(lines.values()):
            line.append((night, (likes[k] + 1) / (seen[k] + 2)))
    if not 0 < seen[0] <= 4:
        return None
    return Ask(
        """Each night a service offers Maya the genre that it believes in most, or a comedy if they tie. A
        belief is (likes + 1) / (seen + 2). Here are both beliefs after each night.""",
        plot(("Night", range(8)), ("Belief", [n / 5 for n in range(6)]), lines),
        Fill("How many comedies has it offered?", seen[0], {"Those are the thrillers.": seen[1]}),
        Fill(
            "Suppose that it tries one more comedy, and she likes it. What does that belief become?",
            (likes[0] + 2) / (seen[0] + 3),
            {"Where are the imaginary films?": (likes[0] + 1) / (seen[0] + 1)},
        ),
        why=f"""A belief moves only when its genre is offered: up for a like, and down for a dislike. So she
        has liked {likes[0]} of {seen[0]}, which becomes {likes[0] + 1} of {seen[0] + 1}. A flat line means no
        evidence, and not that the service is right.""",
    )


@question
def trapped_fault(rng):
    return fault(
        rng,
        """`offered` has a row for each viewer and a column for each night, with 1 for a thriller. A viewer is
        *trapped* if fewer than half of their last `n` films were thrillers. This should return the share of
        viewers who are trapped.""",
        """
        def trapped(offered, n):
            offered = np.array(offered)
            recent = offered[:, -n:]
            shares = recent.mean(axis=1)
            stuck = shares < 0.5
            return stuck.mean()
        """,
        f"trapped({[rng.choices([0, 1], k=3) for _ in range(3)]}, 2)",
        {
            "That takes the first nights, before the loop could trap anyone.": ("-n:", ":n"),
            "That gives a share for each night. We need one for each viewer.": ("axis=1", "axis=0"),
            "Exactly half is not fewer than half.": ("< 0.5", "<= 0.5"),
            "A sum counts the viewers. The mean of True and False is a share.": ("stuck.mean", "stuck.sum"),
        },
    )


@question
def badly_served(rng, report_card):
    rare, total = rng.choice([(2, 10), (4, 10), (4, 20), (2, 20)])
    good, poor = rng.choice([0.8, 0.9, 1]), rng.choice([0.7, 0.8, 0.9, 1])
    rows = [("Ana", good, 1)] * (total - rare) + [("Ben", poor, 1)] + [("Ben", poor, 0)] * (rare - 1)
    card = on_log(report_card, ("viewer", "predicted", "liked"), tuple(rows))
    ana, ben = (total - rare) * (1 - good) ** 2, (1 - poor) ** 2 + (rare - 1) * poor**2
    return Ask(
        """A model makes one prediction for all of a viewer's films. A film's squared error is (predicted −
        liked)², where liked is 1 or 0.""",
        table(
            {
                "Viewer": ["Predicted", "Liked", "Disliked"],
                "Ana": [good, total - rare, 0],
                "Ben": [poor, 1, rare - 1],
            }
        ),
        Fill("The team reports the mean squared error over all the films. What is it?", card["per_night"]),
        Fill("What is the mean squared error of the viewer who is served worst?", card["worst"]),
        why=f"""Ana's squared errors add up to {ana}, and Ben's to {ben}. The team divides their total by
        {total} films. Ben has only {rare} of those, so the team's number hides how badly he is served.""",
    )
