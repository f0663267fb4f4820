"""The fitted models, made ready for the Rust core. Each is read once."""

from functools import cache

from openzim_fast import _core, fitted


@cache
def fitted_model(name: str, features: tuple[str, ...], folder: str | None) -> _core.Model:
    return _core.Model(features, fitted.stored(name, folder).for_core)


@cache
def rankers(folder: str | None) -> _core.Rankers:
    return _core.Rankers(fitted.stored("first_pass", folder).for_core, fitted.stored("ranker", folder).for_core)
