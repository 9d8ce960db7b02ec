"""Which words of a machine translation to doubt, from the alternatives that its decoder gave."""

import lazy_loader

from wce._core import VERSION

# Nothing is imported until it is used. The stub beside this file has the public names.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__version__ = VERSION
