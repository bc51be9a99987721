"""How far a share that was found by trials may be from the true chance, 19 times in 20."""

from __future__ import annotations

from math import ceil, sqrt

Z = 1.959964  # 95% of a normal distribution lies within this many deviations


def interval(share: float, trials: int) -> tuple[float, float]:
    """Wilson's, which unlike the usual one holds near 0 and 1."""
    centre, scale = share * trials + Z**2 / 2, trials + Z**2
    reach = Z * sqrt(share * (1 - share) * trials + Z**2 / 4)
    low, high = (centre - reach) / scale, (centre + reach) / scale
    return min(share, max(0.0, low)), max(share, min(1.0, high))


def margin(share: float, trials: int) -> float:
    """Half the width of that interval."""
    low, high = interval(share, trials)
    return (high - low) / 2


def trials_for(share: float, wanted: float) -> int:
    """The fewest that give such a share that margin."""
    spread = share * (1 - share)
    root = spread + sqrt(spread**2 + wanted**2 * (1 - 4 * spread))
    return ceil(Z**2 * (root / (2 * wanted**2) - 1))
