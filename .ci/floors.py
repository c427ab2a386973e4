"""Prints each direct dependency of the default install, pinned to the lowest version allowed."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
for requirement in project["dependencies"]:
    versions, semicolon, marker = requirement.partition(";")
    if not (floor := re.match(r"([\w.\[\]-]+).*?[>=~]=\s*([\w.]+)", versions)):
        raise SystemExit(f"{requirement} has no floor. Give it one with >=.")
    print(f"{floor[1]}=={floor[2]}{semicolon}{marker}")
