"""Inference with the lasso: exact paths, the covariance test, de-biasing and the bootstrap."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .inference.debiased_lasso import DebiasedLasso as DebiasedLasso
    from .inference.design import Design as Design
    from .inference.estimators import Lasso as Lasso
    from .inference.estimators import LassoOLS as LassoOLS
    from .inference.estimators import LassoPartialRidge as LassoPartialRidge
    from .inference.paths.covariance import covariance_test as covariance_test
    from .inference.paths.covariance_result import CovarianceTest as CovarianceTest
    from .inference.paths.omnibus import GlobalTest as GlobalTest
    from .inference.paths.omnibus import global_test as global_test
    from .inference.paths.path import solution_path as solution_path
    from .inference.paths.path_result import SolutionPath as SolutionPath
    from .inference.resampling.bootstrap import bootstrap as bootstrap
    from .inference.resampling.resamples import Resamples as Resamples
    from .inference.resampling.schemes import Resampled as Resampled
    from .inference.resampling.schemes import Scheme as Scheme
    from .inference.results.base import BootstrapResult as BootstrapResult
    from .inference.results.inference import InferenceResult as InferenceResult
    from .inference.results.ranking import RankingResult as RankingResult

__version__ = "0.1.0"

_MODULE_OF = {
    "BootstrapResult": "results.base",
    "CovarianceTest": "paths.covariance_result",
    "DebiasedLasso": "debiased_lasso",
    "Design": "design",
    "GlobalTest": "paths.omnibus",
    "InferenceResult": "results.inference",
    "Lasso": "estimators",
    "LassoOLS": "estimators",
    "LassoPartialRidge": "estimators",
    "RankingResult": "results.ranking",
    "Resampled": "resampling.schemes",
    "Resamples": "resampling.resamples",
    "Scheme": "resampling.schemes",
    "SolutionPath": "paths.path_result",
    "bootstrap": "resampling.bootstrap",
    "covariance_test": "paths.covariance",
    "global_test": "paths.omnibus",
    "solution_path": "paths.path",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    """Load a public name on first use, so that a path does not wait for scikit-learn."""
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = import_module(f".inference.{_MODULE_OF[name]}", __name__)
    globals()[name] = getattr(module, name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
