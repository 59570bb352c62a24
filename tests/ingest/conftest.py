import io
import zipfile
from pathlib import Path

import pytest

from matie.ingest import read


@pytest.fixture
def fixtures():
    return Path(__file__).parents[2] / "test_fixtures" / "ingest"


@pytest.fixture
def load(tmp_path):
    """Saves text or bytes under a name and reads the file."""

    def load(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read(path)

    return load


@pytest.fixture
def zipped():
    def zipped(members):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return buffer.getvalue()

    return zipped
