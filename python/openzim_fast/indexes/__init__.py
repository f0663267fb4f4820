"""Derived files: title indexes, link graphs and passage indexes, with one life cycle for them all."""
