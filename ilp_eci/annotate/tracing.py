"""Text that is edited for the parser, and remembers where each character came from."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ilp_eci.arrays import Ints
from ilp_eci.document import Span

# What takes the place of the characters from a start to an end, of which there is at least one.
Edit = tuple[int, int, str]


@dataclass(frozen=True)
class Traced:
    text: str
    starts: Ints  # of each character, in the original
    ends: Ints

    @classmethod
    def of(cls, text: str) -> "Traced":
        offsets = np.arange(len(text) + 1)
        return cls(text, offsets[:-1], offsets[1:])

    def edited(self, edits: Iterable[Edit]) -> "Traced":
        """Of two edits that overlap, the first is made."""
        parts, firsts, lasts = [], [], []
        position = 0
        for start, end, replacement in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
            if position <= start < end:
                parts += [self.text[position:start], replacement]
                firsts += [position, start]
                lasts += [position, end - 1]
                position = end
        if not parts:
            return self
        parts.append(self.text[position:])
        sizes = np.array([len(part) for part in parts])
        # The parts are kept and replaced in turn, and only a kept one advances in the original.
        steps = np.arange(sizes.sum()) - np.repeat(sizes.cumsum() - sizes, sizes)
        steps *= np.repeat(np.arange(len(parts)) % 2 == 0, sizes)
        return Traced(
            "".join(parts),
            self.starts[np.repeat([*firsts, position], sizes) + steps],
            self.ends[np.repeat([*lasts, position], sizes) + steps],
        )

    def only(self, spans: Iterable[Span]) -> "Traced":
        """The spans, which are in order, each ended by a form feed."""
        parts, sources = [], [np.arange(0)]
        for start, end in spans:
            if part := self.text[start:end]:
                parts.append(f"{part}\f")
                sources.append(np.arange(start, start + len(part) + 1))
        # The last form feed can stand past the end of the text.
        taken = np.concatenate(sources).clip(max=len(self.text) - 1)
        return Traced("".join(parts), self.starts[taken], self.ends[taken])
