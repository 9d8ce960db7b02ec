"""Measuring confidences against labels."""

from wce.base.lazy import lazy_names

# Nothing is imported until it is used. The stub beside this file has the public names.
__getattr__, __dir__, __all__ = lazy_names(__name__, __file__)
