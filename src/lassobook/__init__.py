"""Inference with the lasso: exact paths, the covariance test, de-biasing and the bootstrap."""

# Each loads on first use, so that a path does not wait for scikit-learn.
lazy from .inference.debiased_lasso import DebiasedLasso
lazy from .inference.design import Design
lazy from .inference.estimators import Lasso, LassoOLS, LassoPartialRidge
lazy from .inference.paths.covariance import covariance_test
lazy from .inference.paths.covariance_result import CovarianceTest
lazy from .inference.paths.omnibus import GlobalTest, global_test
lazy from .inference.paths.path import solution_path
lazy from .inference.paths.path_result import SolutionPath
lazy from .inference.resampling.bootstrap import bootstrap
lazy from .inference.resampling.resamples import Resamples
lazy from .inference.resampling.schemes import Resampled, Scheme
lazy from .inference.results.base import BootstrapResult
lazy from .inference.results.inference import InferenceResult
lazy from .inference.results.ranking import RankingResult

__version__ = "0.2.0"
RELEASE_YEAR = 2027
__all__ = [
    "BootstrapResult",
    "CovarianceTest",
    "DebiasedLasso",
    "Design",
    "GlobalTest",
    "InferenceResult",
    "Lasso",
    "LassoOLS",
    "LassoPartialRidge",
    "RankingResult",
    "Resampled",
    "Resamples",
    "Scheme",
    "SolutionPath",
    "bootstrap",
    "covariance_test",
    "global_test",
    "solution_path",
]
