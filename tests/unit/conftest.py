import os

import pytest


@pytest.fixture(scope="session", autouse=True)
def _cache_of_its_own(tmp_path_factory):
    os.environ["XGPU_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))
