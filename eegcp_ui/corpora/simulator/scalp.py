"""Where the electrodes are, and how a source spreads over them."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Seen from above, nose up: Cz at the origin, the ear-to-ear circumference at radius 1.
POSITIONS = {
    "Fp1": (-0.31, 0.95), "Fp2": (0.31, 0.95),
    "F7": (-0.81, 0.59), "F3": (-0.41, 0.52), "Fz": (0.0, 0.5), "F4": (0.41, 0.52),
    "F8": (0.81, 0.59),
    "T3": (-1.0, 0.0), "C3": (-0.5, 0.0), "Cz": (0.0, 0.0), "C4": (0.5, 0.0), "T4": (1.0, 0.0),
    "T5": (-0.81, -0.59), "P3": (-0.41, -0.52), "Pz": (0.0, -0.5), "P4": (0.41, -0.52),
    "T6": (0.81, -0.59),
    "O1": (-0.31, -0.95), "O2": (0.31, -0.95),
}  # fmt: skip
ELECTRODES = tuple(POSITIONS)
X, Y = np.array(list(POSITIONS.values())).T


def field(x: float, y: float, width: float) -> Floats:
    """The share of a source at (x, y) that each electrode sees; 1 at the nearest."""
    seen: Floats = np.exp(-((X - x) ** 2 + (Y - y) ** 2) / (2 * width**2))
    return seen / float(seen.max())


def paired_field(x: float, y: float, width: float, other_side: float = 1.0) -> Floats:
    """A source and its mirror image, the second scaled by `other_side`."""
    seen = field(x, y, width) + other_side * field(-x, y, width)
    return seen / float(seen.max())
