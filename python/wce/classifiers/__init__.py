"""Classifiers that follow scikit-learn. Naming one imports scikit-learn; scoring never does."""

import lazy_loader

# Nothing is imported until it is used. The stub beside this file has the public names.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
