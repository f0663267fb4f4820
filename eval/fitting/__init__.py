"""The parts of eval/fit.py."""
