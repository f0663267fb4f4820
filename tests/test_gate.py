"""The quality gate notices a broken retriever, on the corpus that every contributor has."""

import subprocess
import sys
from pathlib import Path

import pytest

GATE = Path(__file__).parents[1] / "eval/gate.py"


def gate(*arguments):
    return subprocess.run([sys.executable, GATE, *arguments], capture_output=True, text=True, check=False)


def test_the_gate_passes_as_things_are():
    done = gate("own", "own_unindexed")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(("question_set", "retriever"), [("own", "postings"), ("own_unindexed", "passage_index")])
def test_the_gate_fails_without_a_retriever_and_names_the_stage(question_set, retriever):
    done = gate(question_set, "--set", f"retriever_weights.{retriever}=0")
    assert done.returncode == 1
    assert f"{question_set}, Page recall" in done.stderr


@pytest.mark.parametrize("change", ["pagez=3", "postings.deep=3", "pages=many", "retriever_weights.subset=0"])
def test_a_mistyped_parameter_is_refused(change):
    done = gate("own", "--set", change)
    assert done.returncode == 2
    assert "parameters.py" in done.stderr
