"""The long benchmarks are seldom run, so a name that the package has lost would go unnoticed in them."""

import runpy
from pathlib import Path

import pytest

SCRIPTS = [file for file in sorted(Path(__file__).parent.glob("*.py")) if "\nif __name__" in file.read_text()]


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda file: file.name)
def test_a_script_loads_and_says_what_it_is_for(script):
    assert runpy.run_path(str(script))["__doc__"]
