"""What a table shows: the findings, further evidence, and what limits them."""

from .evidence import gather_evidence
from .findings import find
from .results import by_feature, save

__all__ = ["by_feature", "find", "gather_evidence", "save"]
