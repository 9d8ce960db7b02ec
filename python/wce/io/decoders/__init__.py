"""Lists from decoders' own result objects. None of those libraries is imported."""
