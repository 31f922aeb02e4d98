"""How the site introduces an exported definition: one line, since lessons show the source itself."""

import inspect
from typing import Any

from nbdev.showdoc import ShowDocRenderer


class Brief(ShowDocRenderer):
    def __init__(self, sym: Any, name: str | None = None, title_level: int = 3) -> None:
        parameters = (
            ", ".join(p for p in inspect.signature(sym).parameters if p != "self" and p[0] != "_")
            if not (inspect.isclass(sym) and issubclass(sym, Exception))
            else ""
        )
        self.line = (
            f"`{name or sym.__name__}({parameters})`: {(inspect.getdoc(sym) or '').partition(chr(10))[0]}"
        )

    def _repr_markdown_(self) -> str:
        return self.line

    __repr__ = __str__ = _repr_markdown_
