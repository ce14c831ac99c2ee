"""Bookkeeping for a key/value cache that holds a tree of tokens in one sequence.

Candidates branch from a shared prompt. Each token attends to its ancestors only, so all the
candidates advance in one forward pass and the prompt's keys are stored and read once.
"""

from collections.abc import Iterable

import numpy as np

ROOT = -1


class TokenTree:
    """Tokens by slot, which is their index in the cache."""

    def __init__(self) -> None:
        self._slots: dict[tuple[int, int], int] = {}
        self._lineages: list[int] = []  # for each slot, a bit set of itself and its ancestors
        self.tokens: list[int] = []

    def __len__(self) -> int:
        return len(self.tokens)

    def add(self, parent: int, token: int) -> int:
        slot = len(self)
        self._slots.setdefault((parent, token), slot)
        self._lineages.append((0 if parent == ROOT else self._lineages[parent]) | 1 << slot)
        self.tokens.append(token)
        return slot

    def extend(self, parent: int, tokens: Iterable[int]) -> int:
        """Add a chain of tokens, and return its last slot."""
        for token in tokens:
            parent = self.add(parent, token)
        return parent

    def match(self, tokens: Iterable[int]) -> list[int]:
        """The slots of the longest start of `tokens` that is already in the tree."""
        path, parent = [], ROOT
        for token in tokens:
            if (parent, token) not in self._slots:
                break
            parent = self._slots[parent, token]
            path.append(parent)
        return path

    def visible(self, start: int) -> np.ndarray:
        """Which slots each slot from `start` on attends to: (len - start, len), boolean."""
        width = len(self) // 8 + 1
        packed = b"".join(lineage.to_bytes(width, "little") for lineage in self._lineages[start:])
        rows = np.frombuffer(packed, np.uint8).reshape(-1, width)
        return np.unpackbits(rows, axis=1, count=len(self), bitorder="little").astype(bool)

    def depths(self, start: int) -> list[int]:
        return [lineage.bit_count() - 1 for lineage in self._lineages[start:]]
