"""The M step: from weighted moments to the likeliest components."""

from collections.abc import Callable

import numpy as np

from clusterlab._kernels.gaussians import Moments
from clusterlab._methods.mixture.components import Components
from clusterlab._methods.mixture.floors import raise_to_floors

# A centre that moves by a thousand of its standard deviations loses six digits of its variance.
_LARGEST_SQUARED_SHIFT = 1e6


def estimate(
    moments: Moments, moments_about: Callable[[np.ndarray], Moments], covariance: str, floors: np.ndarray
) -> Components:
    """``moments_about(origins)`` reads the rows again, which is needed only if a centre moves far."""
    shifts, variances = _shifts_and_variances(moments)
    if (shifts**2 > _LARGEST_SQUARED_SHIFT * np.maximum(variances, floors)).any():
        moments = moments_about(moments.origins + shifts)
        shifts, variances = _shifts_and_variances(moments)
    if covariance == "spherical":
        covariances = np.maximum(variances.mean(axis=1), floors.min())
    elif covariance == "diag":
        covariances = np.maximum(variances, floors)
    else:
        covariances = _matrices(moments, shifts, is_tied=covariance == "tied")
        raise_to_floors(covariances, floors)
        covariances = covariances[0] if covariance == "tied" else covariances
    return Components(
        moments.counts / moments.counts.sum(), moments.origins + shifts, covariances, covariance
    )


def _divisors(moments: Moments) -> np.ndarray:
    """A component with no share in any row stays where it is."""
    return np.where(moments.counts > 0, moments.counts, 1)[:, None]


def _shifts_and_variances(moments: Moments) -> tuple[np.ndarray, np.ndarray]:
    divisors = _divisors(moments)
    shifts = moments.sums / divisors
    return shifts, moments.squares / divisors - shifts**2


def _matrices(moments: Moments, shifts: np.ndarray, *, is_tied: bool) -> np.ndarray:
    n_columns = shifts.shape[1]
    products = moments.products[:, :n_columns, :n_columns]
    if is_tied:
        lower = (products - np.einsum("ki,kj->ij", moments.sums, shifts)) / moments.counts.sum()
    else:
        lower = products / _divisors(moments)[:, None] - shifts[:, :, None] * shifts[:, None, :]
    return np.where(np.tri(n_columns, dtype=bool), lower, lower.transpose(0, 2, 1))
