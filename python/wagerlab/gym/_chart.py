"""The picture that an environment renders: its episode's worth, day by day."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_HEIGHT, _WIDTH, _MARGIN = 192, 320, 8
_PAPER, _START, _LINE = (255, 255, 255), (200, 200, 200), (0, 90, 180)


def chart(worths: Sequence[float]) -> NDArray[np.uint8]:
    """An RGB image of a line through `worths`, over a grey one at the first of them."""
    edges = np.interp(np.linspace(0, len(worths) - 1, _WIDTH + 1), range(len(worths)), worths)
    low, high = min(*worths, 0), max(*worths, 1)
    rows = np.rint(_MARGIN + (high - edges) / (high - low) * (_HEIGHT - 1 - 2 * _MARGIN))
    tops, bottoms = np.minimum(rows[:-1], rows[1:]), np.maximum(rows[:-1], rows[1:])
    image = np.full((_HEIGHT, _WIDTH, 3), _PAPER, np.uint8)
    image[int(rows[0])] = _START
    every_row = np.arange(_HEIGHT)[:, None]
    image[(every_row >= tops - 1) & (every_row <= bottoms)] = _LINE
    return image
