"""Inference with the lasso: exact paths, the covariance test, de-biasing and the bootstrap."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .inference.bootstrap import bootstrap
    from .inference.bootstrap_result import BootstrapResult
    from .inference.covariance import CovarianceTest, covariance_test
    from .inference.debiased_lasso import DebiasedLasso
    from .inference.design import Design
    from .inference.estimators import Lasso, LassoOLS, LassoPartialRidge
    from .inference.omnibus import GlobalTest, global_test
    from .inference.path import SolutionPath, solution_path

__version__ = "0.1.0"
__all__ = [
    "BootstrapResult",
    "CovarianceTest",
    "DebiasedLasso",
    "Design",
    "GlobalTest",
    "Lasso",
    "LassoOLS",
    "LassoPartialRidge",
    "SolutionPath",
    "bootstrap",
    "covariance_test",
    "global_test",
    "solution_path",
]


def __getattr__(name: str) -> Any:
    """Load a public name on first use, so that a path does not wait for scikit-learn."""
    if name in __all__:
        for module in ("design", "path", "covariance", "omnibus", "estimators", "bootstrap"):
            found = getattr(import_module(f".inference.{module}", __name__), name, None)
            if found is not None:
                globals()[name] = found
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
