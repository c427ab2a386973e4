"""Frozen dataclasses that are made by the ten thousand, at a third of the usual cost."""

import copyreg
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
    usual, fill, assign = record.__init__, twin.__init__, object.__setattr__
    values = attrgetter(*(each.name for each in own))

    @wraps(usual)
    def initialise(self: Any, *given: Any, **named: Any) -> Any:
        if type(self) is not frozen:
            return usual(self, *given, **named)
        assign(self, "__class__", twin)
        fill(self, *given, **named)
        self.__class__ = frozen
        return None

    record.__init__ = initialise
    copyreg.pickle(frozen, lambda each: (frozen, values(each)))
    return frozen
