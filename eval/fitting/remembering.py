"""Keeps the models' outputs on disk, as each step of a fitting asks for nearly the same ones."""

import pickle
import sqlite3
from collections.abc import Callable
from pathlib import Path

from openzim_fast import Settings
from openzim_fast.models.runner import Runner
from openzim_fast.models.store import Model


class RememberingRunner(Runner):
    """It waits for every model, and outlives the libraries that use it."""

    def __init__(self, settings: Settings, file: Path) -> None:
        super().__init__(settings)
        self._outputs = sqlite3.connect(file, timeout=600, isolation_level=None)
        self._outputs.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF;"
            "CREATE TABLE IF NOT EXISTS outputs(model, query, known, PRIMARY KEY(model, query))"
        )

    def is_ready(self, model: Model) -> bool:
        self.start([model])
        self._loaders[model][0].join()
        if self.failures:
            raise RuntimeError(self.failure)
        return True

    def _known(self, model: Model, query: str, keys: list, run: Callable[[list[str]], dict]) -> dict:
        row = self._outputs.execute("SELECT known FROM outputs WHERE model=? AND query=?", (model.id, query)).fetchone()
        known = pickle.loads(row[0]) if row else {}
        if new := [key for key in keys if key not in known]:
            known |= run([text for text in new if text is not None])
            self._outputs.execute("REPLACE INTO outputs VALUES(?, ?, ?)", (model.id, query, pickle.dumps(known)))
        return known

    def score(self, model: Model, query: str, texts: list[str]) -> list[float]:
        known = self._known(
            model, query, texts, lambda new: dict(zip(new, Runner.score(self, model, query, new), strict=True))
        )
        return [known[text] for text in texts]

    def compare(self, model: Model, query: str, texts: list[str]) -> tuple[bytes, list[float]]:
        def run(new: list[str]) -> dict:
            vector, cosines = Runner.compare(self, model, query, new)
            return {None: vector, **dict(zip(new, cosines, strict=True))}

        known = self._known(model, query, [None, *texts], run)
        return known[None], [known[text] for text in texts]

    def close(self) -> None:
        pass
