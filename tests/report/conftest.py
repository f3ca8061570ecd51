import numpy as np
import pytest

import pa_engine as pa
from tests.report.samples import NAMES, named_rows


@pytest.fixture(scope="session")
def talk():
    """The default example, which has dates, broadcasters, a spike and change points."""
    return pa.analyze(pa.example(), runs=39)


@pytest.fixture
def named_file(tmp_path):
    """A small log whose broadcasters have awkward names."""
    (path := tmp_path / "log.csv").write_bytes(named_rows(NAMES))
    return path


@pytest.fixture(scope="session")
def small():
    return pa.example("textbook").select(np.arange(50_000) < 2_000)
