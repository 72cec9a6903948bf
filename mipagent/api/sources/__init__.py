"""One module per modelling library, each with `convert(model) -> Source`."""

import importlib
from collections.abc import Mapping

from mipagent.api.sources.arrays import Arrays
from mipagent.api.sources.draft import Source, not_a_model
from mipverify import Model

# By top-level package, so that no library is imported but the one that made the model.
_MODULES = {"highspy": "highs", "ortools": "ortools", "pulp": "pulp", "pyomo": "pyomo", "pyscipopt": "scip"}


def convert(model: object) -> Source:
    """Raises TypeError for what is no model, and InputError for a model that cannot be stated in full."""
    if isinstance(model, Source):
        return model
    if isinstance(model, Model):
        return Source(model)
    for kind in type(model).__mro__:
        if module := _MODULES.get(kind.__module__.partition(".")[0]):
            source: Source = importlib.import_module(f"{__name__}.{module}").convert(model)
            return source
    if isinstance(model, Mapping):
        model = Arrays(**model)
    if isinstance(model, Arrays):
        return model.convert()
    raise not_a_model(model)
