"""What lives as long as a library does, and is shared by all its calls."""

import logging
import os
from collections import Counter
from collections.abc import Iterable

from openzim_fast import _core
from openzim_fast.archives.archive import Common
from openzim_fast.archives.catalog import Catalog
from openzim_fast.content.sites import Presets
from openzim_fast.errors import ConfigError
from openzim_fast.indexes.store import IndexStore
from openzim_fast.lru import Lru
from openzim_fast.models.reranker import Order, Reranker
from openzim_fast.name_cache import NameCache
from openzim_fast.parameters import Parameters
from openzim_fast.settings import QueryRewrite, Settings, read_user_file

_REMEMBERED_SEARCHES = 256

log = logging.getLogger(__name__)


class Services:
    def __init__(self, paths: Iterable[str | os.PathLike[str]], settings: Settings, parameters: Parameters) -> None:
        self.settings, self.parameters = settings, parameters
        self.counters: Counter[str] = Counter()
        self.presets = Presets(settings.presets_override_path)
        self.misspellings = _misspellings(settings.query_rewrite) if settings.query_rewrite.enabled else None
        self.page_cache = _core.PageCache(settings.cache.max_bytes if settings.cache.enabled else 0)
        self.catalog = Catalog(list(paths), Common(settings, self.presets, self.page_cache))
        self.indexes = IndexStore(settings, self.catalog)
        self.name_cache = NameCache(settings.smart_retrieval)
        self.reranker = Reranker(settings, parameters, self.counters)
        # The order of a search's first hits is kept, because the model may come in between two of its pages.
        self.search_orders = Lru[Order](_REMEMBERED_SEARCHES)
        for warning in self.unused_presets():
            log.warning("%s", warning)

    def unused_presets(self) -> list[str]:
        archives = self.catalog.latest.readable if self.presets.names_archives else []
        return self.presets.unused((archive.file.stem, archive.metadata_if_readable) for archive in archives)


def _misspellings(settings: QueryRewrite) -> _core.Misspellings:
    pairs = read_user_file(settings.misspellings_path, "misspellings")
    try:
        found = _core.Misspellings(pairs, read_user_file(settings.exclusions_path, "exclusions"))
    except ValueError as error:
        raise ConfigError(f"In {settings.misspellings_path}, {error}.") from error
    for warning in found.warnings:
        log.warning("In %s, %s.", settings.misspellings_path, warning)
    return found
