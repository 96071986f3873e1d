"""Every name that a released manual has shown can still be imported."""

import pkgutil
import re
from pathlib import Path

import pytest

LIST = Path(__file__).with_name("released_names.txt").read_text()
NAMES = dict(re.findall(r"^(xgpu\S*):(.*(?:\n .*)*)", LIST, flags=re.M))


@pytest.mark.parametrize("owner", NAMES)
def test_released_names_resolve(owner):
    for name in NAMES[owner].split():
        assert pkgutil.resolve_name(f"{owner}.{name}") is not None


def test_every_entry_of_the_list_is_read():
    assert len(NAMES) == len(re.findall(r"^[^#\s]", LIST, flags=re.M)) > 0
