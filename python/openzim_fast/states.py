"""The states of indexes and models. Code tests the enums; only readers get the words."""

from enum import StrEnum

from msgspec import Struct


class IndexState(StrEnum):
    READY = "ready"
    BUILDING = "building"
    FAILED = "failed"
    NOT_NEEDED = "not needed"
    MISSING = "not built"
    DAMAGED = "damaged"
    OUTDATED = "out of date, being from an earlier version or other presets"


class IndexStatus(Struct, frozen=True):
    state: IndexState
    command: str | None
    """What builds it, unless that happens unasked."""
    percent_built: int
    failure: str | None

    def __str__(self) -> str:
        match self.state:
            case IndexState.READY | IndexState.NOT_NEEDED:
                return str(self.state)
            case IndexState.BUILDING:
                return f"{self.state} ({self.percent_built}%)"
            case IndexState.FAILED:
                return f"{self.state} ({self.failure})"
        return f"{self.state}; run {self.command}" if self.command else f"{self.state}; made on first use"


class OwnIndexState(StrEnum):
    """Of the full-text index inside an archive."""

    ABSENT = "no"
    READABLE = "yes"
    FOREIGN = "yes, in a format that only libzim reads, so questions are slower and find less"


class ModelState(StrEnum):
    DISABLED = "disabled"
    NOT_INSTALLED = "not installed"
    NOT_LOADED = "not loaded yet"
    LOADING = "loading"
    READY = "ready"
    FAILED = "failed"
