from tests.dashboard.visits import serving  # noqa: F401
