"""Which translation in a list to prefer."""

import lazy_loader

# Nothing is imported until it is used. The stub beside this file has the public names.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
