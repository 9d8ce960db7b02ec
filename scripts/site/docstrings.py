"""Lets mkdocstrings see what `help` shows, where that is not in the source of a function.

That is the options which `takes_options` adds, and the docstring that a method inherits.
"""

import inspect
from typing import Any

import griffe


class RuntimeDocstrings(griffe.Extension):
    def on_function_instance(self, *, func: griffe.Function, **_: Any) -> None:
        has_options = any(it.callable_path.endswith(".takes_options") for it in func.decorators)
        if not has_options and func.name != "describe":
            return
        function = griffe.dynamic_import(func.path)
        func.docstring = griffe.Docstring(inspect.getdoc(function), parent=func, parser="numpy")
        own = [it for it in func.parameters if it.kind is not griffe.ParameterKind.var_keyword]
        options = [
            griffe.Parameter(name, kind=griffe.ParameterKind.keyword_only, default=repr(it.default))
            for name, it in inspect.signature(function).parameters.items()
            if name not in func.parameters
        ]
        func.parameters = griffe.Parameters(*own, *options)
