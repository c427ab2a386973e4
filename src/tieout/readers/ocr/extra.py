"""Whether text recognition is installed, and where its model lies."""

from importlib.util import find_spec
from pathlib import Path

INSTALL = "install the extra `ocr`. In tieout's folder, run: pip install '.[ocr]'"

_MODEL = "models/PP-OCRv6_rec_small.onnx"


def model_path() -> Path | None:
    """The model in rapidocr's wheel. Its code, which can download others, is never imported."""
    package = find_spec("rapidocr")
    if not (package and package.origin and find_spec("cv2") and find_spec("PIL")):
        return None
    path = Path(package.origin).parent / _MODEL
    return path if path.is_file() else None
