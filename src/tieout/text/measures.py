"""What a number can measure."""

from typing import Literal

Unit = Literal["money", "per_share", "fraction", "ratio", "count", "days"]
