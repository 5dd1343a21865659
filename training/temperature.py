"""How far the network's chances can be taken at their word."""

import numpy as np

from tokivision.vision.arrays import Array


def log_loss(log_odds: Array, truth: Array) -> float:
    """The mean surprise at the true class, in nats. `log_odds` has a row for each tile."""
    true_odds = log_odds[np.arange(len(truth)), truth]
    return float((np.logaddexp.reduce(log_odds, axis=1) - true_odds).mean())


def best_temperature(log_odds: Array, truth: Array) -> float:
    """What to divide the log odds by for the least loss. Above 1, they are too sure."""
    return min((np.arange(20, 125) / 50).tolist(), key=lambda by: log_loss(log_odds / by, truth))
