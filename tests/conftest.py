import json
import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real networks."""
    folder = os.environ.get("PA_ENGINE_TEST_DATA")
    if not folder:
        pytest.skip("Set PA_ENGINE_TEST_DATA to the folder of real networks.")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def expected(real_data):
    """The right answers for each real network, by its path in the folder."""
    return json.loads((real_data / "expected.json").read_text())


@pytest.fixture(autouse=True)
def own_main_module():
    """Streamlit's AppTest leaves its script as `__main__`, which every spawned process would then run."""
    main = sys.modules["__main__"]
    yield
    sys.modules["__main__"] = main


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Count a skipped test as a failure.")
    parser.addoption("--installs", action="store_true", help="Also install the wheel in a new environment.")


def pytest_ignore_collect(collection_path, config):
    return (collection_path.name == "test_wheel.py" and not config.getoption("--installs")) or None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Skipped, which --no-skips forbids: {report.longrepr}"
    return report


def pytest_make_parametrize_id(val, argname):
    """Bytes stay out of a test's name: an archive's hold the time, and every worker must collect the same names."""
    return argname if isinstance(val, bytes) else None
