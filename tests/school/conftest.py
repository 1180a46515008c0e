import pytest

from tests.running_school import POSTGRES


@pytest.fixture(scope="module", autouse=True)
def services():
    if not POSTGRES:
        pytest.skip("These need PostgreSQL and Redis: .ci/with-services pytest tests/school")
