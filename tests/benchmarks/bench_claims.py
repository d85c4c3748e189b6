"""The audit of the book's claims: run each page on other seeds, and count how often each sentence holds.

`CLAIMS_PAGES="03_ 09_"` picks pages, and `CLAIMS_SEEDS` sets how many seeds. It fails if a claim does.
"""

import os
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import claims
from measure import heading, row
from scipy.stats import binomtest

from workbook.site import pages

MUST_HOLD = 0.9


def on_seed(chosen, seed):
    """The claims that hold on one seed, as their page and their place among its claims."""
    with claims.reseeded(seed):
        return [
            (page.name, claims.claims_of(page).index(claim))
            for page in chosen
            for claim, holds in claims.verdicts(page).items()
            if holds
        ]


def stands(claim, held, seeds):
    if claim.share is None:
        return held >= MUST_HOLD * seeds
    return binomtest(held, seeds, claim.share).pvalue > 0.01


def main(rng):
    chosen = [page for page in pages.matching(os.environ.get("CLAIMS_PAGES", "").split()) if page.has_code]
    chosen = [page for page in chosen if claims.file_of(page).exists()]
    seeds = rng.integers(1, 2**31, int(os.environ.get("CLAIMS_SEEDS", 20))).tolist()
    with ProcessPoolExecutor() as pool:
        held = Counter(each for found in pool.map(partial(on_seed, chosen), seeds) for each in found)
    counts = [(p, c, held[p.name, n]) for p in chosen for n, c in enumerate(claims.claims_of(p))]
    heading("Page", "Claims", f"Hold on all {len(seeds)} seeds", "Say how often", "Fail")
    for page in chosen:
        own = [(claim, n) for p, claim, n in counts if p == page]
        always, often = sum(n == len(seeds) for _, n in own), sum(c.share is not None for c, _ in own)
        row(page.stem, len(own), always, often, sum(not stands(c, n, len(seeds)) for c, n in own))
    heading("Page", "Claim", "Held", "Stands")
    for page, claim, n in counts:
        if n < len(seeds) or claim.share is not None:
            row(page.stem, claim.words, n, "yes" if stands(claim, n, len(seeds)) else "NO")
    if not all(stands(claim, n, len(seeds)) for _, claim, n in counts):
        sys.exit("Some claims do not stand.")
