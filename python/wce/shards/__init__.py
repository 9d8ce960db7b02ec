"""A corpus in many files, on this machine's threads or on a Dask cluster.

Each function takes a `client`: a Dask `Client`, or a scheduler's address. The caller and the
workers must see the same files under the same paths. The other arguments are those of the
function for one corpus.
"""

import lazy_loader

# Nothing is imported until it is used. The stub beside this file has the public names.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
