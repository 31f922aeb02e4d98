"""Explainable coreference resolution. Start with `rankedcoref.resolve(text)`.

This is the one module that is not exported from a notebook. Names are imported on first use,
so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .constraints.rules import Constraint
    from .document.model import Document, InputError, Mention, from_words
    from .evaluation.scoring import paired_interval, score
    from .formats.files import read, write
    from .replication.comparison import compare
    from .resolver.core import Resolver, resolve
    from .resolver.result import Result
    from .resolver.series import resolve_series
    from .resolver.storage import system
    from .resolver.systems import System

_HOMES = {
    "constraints.rules": ["Constraint"],
    "document.model": ["Document", "InputError", "Mention", "from_words"],
    "evaluation.scoring": ["paired_interval", "score"],
    "formats.files": ["read", "write"],
    "replication.comparison": ["compare"],
    "resolver.core": ["Resolver", "resolve"],
    "resolver.result": ["Result"],
    "resolver.series": ["resolve_series"],
    "resolver.storage": ["system"],
    "resolver.systems": ["System"],
}
__all__ = [
    "Constraint", "Document", "InputError", "Mention", "Resolver", "Result", "System", "compare", "from_words",
    "paired_interval", "read", "resolve", "resolve_series", "score", "system", "write",
]


def __getattr__(name: str) -> Any:
    if name == "corpora":
        return import_module("rankedcoref.corpora")
    if name == "__version__":
        return import_module("importlib.metadata").version("rankedcoref")
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"rankedcoref.{module}"), name)
    raise AttributeError(f"module 'rankedcoref' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "corpora"]
