"""The thesis's system as chapters 3 to 5 write it: plain code, for reading. Start with `resolve`.

Chapter 7's plain code is here too.
Only `resolve` is promised to programs. The rest may change whenever a lesson can be made clearer.
"""

from .system import resolve

__all__ = ["resolve"]
