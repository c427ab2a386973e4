"""Reading a data set's file."""

import gzip
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tieout.errors import InputError


@contextmanager
def records_of(path: Path, schema: str) -> Iterator[list[Any]]:
    """The records of a JSON file, which may be gzipped. A missing field is the file's fault."""
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
            records = json.load(file)
    except (OSError, EOFError, ValueError) as error:
        raise InputError(f"Cannot read {path} ({error}). Give a {schema} JSON file.") from error
    try:
        yield records
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"{path} is not in the {schema} schema ({error!r}). Check the file."
        ) from error
