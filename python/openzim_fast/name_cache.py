"""Remembers how inexact names resolved, and counts how resolving goes, for the health tools."""

import time
from collections import Counter
from collections.abc import Hashable
from enum import StrEnum
from typing import Any, NamedTuple

from openzim_fast import _core
from openzim_fast.lru import Lru
from openzim_fast.settings import SmartRetrieval


class Route(StrEnum):
    """How a name fared. The values are keys of the health report."""

    DIRECT = "direct_hits"
    CACHED = "cache_hits"
    INEXACT = "fallback_successes"
    FAILED = "failures"


class Remembered(NamedTuple):
    """It holds no archive, so that a replaced one is freed."""

    archive_index: int
    named: _core.Entry
    target: _core.Entry
    method: str
    confidence: float
    section_id: str


def lifetime(confidence: float, base: float) -> float:
    """The surer a match, the longer it is kept. The steps are those that openzim-mcp documents."""
    if confidence > 0.9:
        return 2 * base
    return base if confidence > 0.7 else base / 2


class NameCache:
    def __init__(self, settings: SmartRetrieval) -> None:
        self._settings = settings
        self._items = Lru[tuple[float, Remembered]](settings.cache_size)
        self._routes: Counter[Route] = Counter()
        self._methods: Counter[str] = Counter()
        self._seconds = 0.0

    def get(self, key: Hashable) -> Remembered | None:
        expiry, found = self._items.get(key) or (0, None)
        return found if expiry > time.monotonic() else None

    def put(self, key: Hashable, found: Remembered) -> None:
        self._items.put(key, (time.monotonic() + lifetime(found.confidence, self._settings.cache_ttl), found))

    def count(self, route: Route, seconds: float, method: str = "") -> None:
        self._routes[route] += 1
        self._seconds += seconds
        if route is Route.INEXACT:
            self._methods[method] += 1

    def summary(self) -> dict[str, Any]:
        routes, total = self._routes, self._routes.total()
        return {
            "enabled": self._settings.enabled,
            "cache_size": len(self._items),
            "cache_hit_rate": round(routes[Route.CACHED] / max(total - routes[Route.DIRECT], 1), 4),
            "average_resolution_time_ms": round(1e3 * self._seconds / max(total, 1), 3),
            "fallback_success_rate": round(routes[Route.INEXACT] / max(self._attempts, 1), 4),
            "total_requests": total,
            **{route.value: routes[route] for route in Route},
        }

    @property
    def _attempts(self) -> int:
        return self._routes[Route.INEXACT] + self._routes[Route.FAILED]

    def analysis(self) -> dict[str, Any]:
        summary, size, capacity = self.summary(), len(self._items), self._settings.cache_size
        advice = []
        if not self._settings.enabled:
            advice.append("Only exact paths resolve. Set OPENZIM_MCP_SMART_RETRIEVAL__ENABLED=true.")
        if 0 < capacity <= size and summary["cache_hit_rate"] < 0.5:
            advice.append("The mapping cache is full. Raise OPENZIM_MCP_SMART_RETRIEVAL__CACHE_SIZE.")
        if self._routes[Route.FAILED] > self._routes[Route.INEXACT]:
            advice.append("Most inexact names fail. Search first, and read the paths that the search returns.")
        return {
            "cache_efficiency": {"hit_rate": summary["cache_hit_rate"], "size": size, "capacity": capacity},
            "fallback_performance": {
                "attempts": self._attempts,
                "success_rate": summary["fallback_success_rate"],
                "average_resolution_time_ms": summary["average_resolution_time_ms"],
            },
            "common_patterns": dict(self._methods.most_common()),
            "recommendations": advice,
        }
