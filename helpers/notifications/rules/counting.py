"""A typed log's counts, for every combination of context that occurs."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...arrays import Array
from .columns import SMALL

Columns = tuple[int, ...]


class Cells(NamedTuple):
    """The counts for cells that have a value in each of the `used` columns, and in a `last` of their own."""

    used: Columns
    last: Array
    codes: Array  # (each used column, then the last) x cells
    matches: Array
    hits: Array  # (accepted, dismissed) x cells


class Counted:
    """Rows to count: `codes` is (type, then each feature) x rows, each with a response and a weight.

    In a long log, a block of a few columns shares one code with the response, and is counted in one pass.
    """

    def __init__(self, codes: Array, dismissed: Array, weight: Array) -> None:
        self.codes, self.dismissed, self.weight = codes, dismissed, weight
        self.values = [top + 1 for top in codes.max(axis=1, initial=0).tolist()]
        spans = (self.values - codes.min(axis=1, initial=0)).tolist()  # A last place is for missing values.
        self.blocks: list[tuple[range, list[int], Array]] = []
        end, widest = len(codes), min(256, len(weight) // 500)
        for start in reversed(range(len(codes))):
            if not start or math.prod(spans[start - 1 : end]) > widest:
                shape = [*spans[start:end], 2]
                shared = np.ravel_multi_index((*codes[start:end], dismissed), shape, mode="wrap")
                self.blocks.insert(0, (range(start, end), shape, shared))
                end = start

    def cells(self, max_context: int, least: float = 0) -> Iterator[Cells]:
        """The cells of the types, then of each set of features, that have `least` matches or more."""
        return self._below((), np.zeros((0, 1), int), np.ones(len(self.weight), np.intp), max_context, least)

    def _below(self, used: Columns, above: Array, parent: Array, depth: int, least: float) -> Iterator[Cells]:
        """`parent` is each row's cell among those `above`, counted from 1, or 0 if it is in none."""
        size, wanted = above.shape[1] + 1, range(used[-1] + 1, len(self.codes)) if used else range(1)
        found = zip(*self._tallies(wanted, parent, size), strict=True)
        last, keys, hits = (np.concatenate(part, axis=-1) for part in found)
        matches = hits[0] + hits[1]
        kept = (matches >= least if least else matches > 0).nonzero()[0]
        kept = kept[(keys[kept] >= 0) & (keys[kept] % size > 0)]
        last, keys = last[kept], keys[kept]
        codes = np.concatenate([above[:, keys % size - 1], [keys // size]])
        yield Cells(used, last, codes, matches[kept], hits.take(kept, 1))
        for column in sorted(set(last.tolist()) - {len(self.codes) - 1}) if len(used) < depth else ():
            cell, rest = self._places(column, parent, size, keys[last == column]), self
            if 2 * np.count_nonzero(cell) < len(cell) > SMALL:
                live = cell.nonzero()[0]
                cell, rest = cell[live], Counted(self.codes[:, live], self.dismissed[live], self.weight[live])
            yield from rest._below((*used, column), codes[:, last == column], cell, depth, least)

    def _keys(self, column: int, parent: Array, size: int) -> Array:
        """A number for each row's value and parent together. It is negative if the value is missing."""
        return self.codes[column].astype(np.int64) * size + parent

    def _places(self, column: int, parent: Array, size: int, keys: Array) -> Array:
        """Each row's place among the `keys`, counted from 1, or 0 if it has none."""
        own, bound = self._keys(column, parent, size), (self.values[column] + 1) * size
        if bound > 4 * len(own) + SMALL:
            return pd.Index(keys).get_indexer(own) + 1
        place = np.zeros(bound, np.intp)
        place[keys] = np.arange(len(keys)) + 1
        return place[own]

    def _tallies(self, wanted: range, parent: Array, size: int) -> Iterator[tuple[Array, Array, Array]]:
        """For each `wanted` column: itself, its `_keys`, and the weight accepted and dismissed under each."""
        for block, shape, shared in self.blocks:
            columns, bound = [column for column in block if column in wanted], math.prod(shape) * size
            if bound > 4 * len(parent) + SMALL:  # Most of a table would be empty.
                for column in columns:
                    key, keys = pd.factorize(self._keys(column, parent, size))
                    hits = np.bincount(2 * key + self.dismissed, self.weight, 2 * len(keys)).reshape(-1, 2).T
                    yield np.full(len(keys), column), keys, hits
            elif columns:
                table = np.bincount(shared * size + parent, self.weight, bound).reshape(*shape, size)
                for column in columns:
                    others = tuple(axis for axis, other in enumerate(block) if other != column)
                    hits = table.sum(axis=others)[: self.values[column]].swapaxes(0, 1).reshape(2, -1)
                    yield np.full(hits.shape[1], column), np.arange(hits.shape[1]), hits
