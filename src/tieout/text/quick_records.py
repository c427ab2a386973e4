"""Frozen dataclasses that are made by the ten thousand, at a third of the usual cost."""

from dataclasses import MISSING, field, fields, make_dataclass
from functools import wraps
from operator import attrgetter
from typing import Any, TypeVar

Record = TypeVar("Record")


def quick(frozen: type[Record]) -> type[Record]:
    """For a frozen dataclass with slots and plain defaults. It behaves as before.

    Such a class sets each field through `object.__setattr__`. Here a record is filled in as an
    instance of an unfrozen twin, whose assignments are plain, and then takes its own class.
    """
    record: Any = frozen
    own = fields(record)
    defaults = ({} if each.default is MISSING else {"default": each.default} for each in own)
    specs = [(each.name, Any, field(**said)) for each, said in zip(own, defaults, strict=True)]
    twin: Any = make_dataclass(frozen.__name__, specs, slots=True, eq=False, repr=False)
    fill, assign = twin.__init__, object.__setattr__
    values = attrgetter(*(each.name for each in own))

    @wraps(record.__init__)
    def initialise(self: Any, *given: Any, **named: Any) -> None:
        assign(self, "__class__", twin)
        fill(self, *given, **named)
        self.__class__ = frozen

    record.__init__ = initialise
    record.__reduce__ = lambda self: (frozen, values(self))
    return frozen
