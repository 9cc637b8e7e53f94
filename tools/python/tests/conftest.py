import pytest

pytest.register_assert_rewrite("samples")


def pytest_configure(config):
    config.addinivalue_line("markers", "full: in the full run only")
