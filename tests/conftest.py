import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def without_ocr(monkeypatch):
    monkeypatch.setattr("tieout.readers.ocr.extra.find_spec", lambda name: None)
