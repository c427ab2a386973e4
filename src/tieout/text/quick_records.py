"""Frozen dataclasses that are made by the ten thousand, at a fraction of the usual cost."""

import copyreg
from dataclasses import MISSING, fields
from operator import attrgetter
from typing import Any, TypeVar

Record = TypeVar("Record")

_MAKE = """
def __new__(cls, {names}):
    self = twin()
    {assignments}
    self.__class__ = cls
    return self
"""


def quick(frozen: type[Record]) -> type[Record]:
    """For a frozen dataclass with slots, plain defaults and no subclass. It behaves as before.

    Such a class sets each field through `object.__setattr__`. Here a record is filled in as an
    instance of an unfrozen twin, whose assignments are plain, and then takes its own class.
    """
    record: Any = frozen
    own = fields(record)
    names = [each.name for each in own]
    scope: dict[str, Any] = {"twin": type(frozen.__name__, (), {"__slots__": record.__slots__})}
    assignments = "; ".join(f"self.{name} = {name}" for name in names)
    exec(_MAKE.format(names=", ".join(names), assignments=assignments), scope)
    scope["__new__"].__defaults__ = tuple(f.default for f in own if f.default is not MISSING)
    record.__new__, record.__init__ = staticmethod(scope["__new__"]), object.__init__
    values = attrgetter(*names)
    copyreg.pickle(frozen, lambda each: (frozen, values(each)))
    return frozen
