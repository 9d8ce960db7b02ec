"""The measures of a classifier, which users reach through `wce.evaluation`.

They are defined in a lower layer because training uses them too. The package's stub can only name
modules inside the package, so it takes them from here.
"""

from wce.classifiers.measures import Measures, measure

__all__ = ["Measures", "measure"]
