from .experiments import experiment
from .measures import Measures, measure
from .rerankers import RerankerResults, compare_rerankers
from .results import Results
from .reviews import ReviewMeasures
from .scores import Comparison, compare, evaluate

__all__ = [
    "Comparison",
    "Measures",
    "RerankerResults",
    "Results",
    "ReviewMeasures",
    "compare",
    "compare_rerankers",
    "evaluate",
    "experiment",
    "measure",
]
