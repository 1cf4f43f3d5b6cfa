"""A known truth on a fixed design, from which responses are drawn."""

from dataclasses import dataclass

import numpy as np

from ..checks import check_choice
from ..inference.design import Design
from ..solvers.compiling import Array
from .designs import skewed_errors

ERRORS = ("skewed", "Gaussian")
LARGE = 20  # coefficients


@dataclass(frozen=True)
class Scenario:
    """A standardised design, true coefficients, and each row's error scale."""

    name: str
    design: Design
    beta: Array
    scales: Array

    def response(self, rng: np.random.Generator, snr: float, errors: str = "skewed") -> Array:
        """One response. If X beta has variance 1, `snr` is that over the mean error variance."""
        check_choice(errors, "errors", ERRORS)
        if errors == "skewed":
            noise = skewed_errors(rng, self.scales)
        else:
            noise = rng.standard_normal(len(self.scales))
        support = np.flatnonzero(self.beta)
        return self.design.values[:, support] @ self.beta[support] + noise / np.sqrt(snr)

    @property
    def groups(self) -> dict[str, Array]:
        """The columns with the 20 largest, the other non-zero, and the zero coefficients."""
        order = np.argsort(-abs(self.beta), kind="stable")
        large, small, zero = np.split(order, [LARGE, np.count_nonzero(self.beta)])
        return {"large": large, "small": small, "zero": zero}
