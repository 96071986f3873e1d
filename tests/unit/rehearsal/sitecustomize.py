"""With this folder on `PYTHONPATH`, every Python process has the mock driver in place of a GPU."""

import pytest
from runtime.drivers import SimulatingDriver

next(_installed := SimulatingDriver().installed(pytest.MonkeyPatch()))
