"""`openzim-fast doctor`"""

import math
import os
import tempfile
from argparse import Namespace
from functools import partial
from typing import Any

from openzim_fast import _core
from openzim_fast.archives import checksum
from openzim_fast.archives.archive import Archive
from openzim_fast.context import run
from openzim_fast.errors import ArchiveError, reading
from openzim_fast.indexes import folder
from openzim_fast.indexes.derived import Derived
from openzim_fast.indexes.store import Indexes
from openzim_fast.library import Library
from openzim_fast.models.store import DEFAULTS, ModelStore, embedder_for, named
from openzim_fast.operations.sampling import has_little_text
from openzim_fast.render.fence import inert
from openzim_fast.render.lines import pages, size
from openzim_fast.services import Services
from openzim_fast.settings import Settings
from openzim_fast.states import IndexState, IndexStatus, ModelState

# Of an archive of text, as measured with the English embedder.
_BYTES_PER_CORE_MINUTE = 1_800_000
_MOST_SUGGESTED_MINUTES = 30
_LITTLE_TEXT = (
    "most of its sampled pages give little or no text, so questions will find nothing in it. "
    "If scripts fetch its text, a preset can say where that is: see docs/sites.md."
)


class _Report:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.has_problem = False

    def problem(self, text: object, before: str = "") -> None:
        self.lines.append(f"{before}PROBLEM: {text}")
        self.has_problem = True


def _check_archive(archive: Archive, services: Services, report: _Report) -> None:
    # Reading a large archive through would take minutes.
    if archive.zim.size <= services.settings.index.auto_max_bytes:
        with reading(archive.name):
            if not checksum.check(archive.parts).holds:
                raise _core.Damaged("its checksum does not match")
    else:
        report.lines.append("  checksum: not tested, as it is over OPENZIM_MCP_INDEX__AUTO_MAX_BYTES")
    indexes = services.indexes.of(archive)
    report.lines.append(f"  {pages(archive.page_count)}, language {archive.language.code}, read as {archive.site.type}")
    report.lines.append(f"  own full-text index: {indexes.own.state}")
    for derived in indexes.all():
        _add_status(derived, derived.status(check=True), report)
    _check_vectors(indexes, services, report)
    if run(services, partial(has_little_text, archive)):
        report.problem(_LITTLE_TEXT, "  ")


def _add_status(derived: Derived[Any], status: IndexStatus, report: _Report) -> None:
    if status.state is IndexState.DAMAGED:
        report.problem(f"its {derived.kind.label} is damaged. Run {derived.command}.", "  ")
    else:
        report.lines.append(f"  {derived.kind.label}: {status}")


def _check_vectors(indexes: Indexes, services: Services, report: _Report) -> None:
    built = {derived: derived.status(check=True) for derived in indexes.vectors.values()}
    built = {derived: status for derived, status in built.items() if status.state is not IndexState.MISSING}
    for derived, status in built.items():
        if status.state is IndexState.READY and (index := derived.peek()):
            rest = "" if index.is_complete else f" so far; run {derived.command} to go on"
            report.lines.append(f"  {derived.kind.label}: {index.count} passages{rest}")
        else:
            _add_status(derived, status, report)
    if built or not services.reranker.runner.is_available:
        return
    command = indexes.vectors[embedder_for(indexes.archive.language.code)].command
    minutes = math.ceil(indexes.archive.zim.size / (_BYTES_PER_CORE_MINUTE * (os.cpu_count() or 1)))
    advice = f"; {command} adds search by meaning, in about {minutes} min" if minutes <= _MOST_SUGGESTED_MINUTES else ""
    report.lines.append(f"  vector index: not built{advice}")


def _check_archives(services: Services, report: _Report) -> None:
    snapshot = services.catalog.snapshot()
    for info in snapshot.infos():
        report.lines.append(f"{info.name} ({size(info.size_bytes)})")
        try:
            _check_archive(snapshot.one(info.name), services, report)
        except ArchiveError as error:
            report.problem(error, "  ")
        if info.superseded_by:
            report.lines.append(f"  an older edition of {info.superseded_by}, used only when named")
    for problem in (
        *(snapshot.folder_problems if snapshot.slots else [snapshot.how_to_fill]),
        *services.unused_presets(),
    ):
        report.problem(problem)


def _check_cache(settings: Settings, report: _Report) -> None:
    report.lines.append(f"Cache folder: {settings.cache_dir}")
    try:
        folder.of(settings).mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder.of(settings), buffering=0) as trial:
            trial.write(b"\0")
    except OSError as error:
        advice = "Indexes are then built again at each start. Set OPENZIM_MCP_CACHE__DIR to another folder."
        report.problem(f"it cannot be written to ({error.strerror}). {advice}", "  ")


def _check_models(services: Services, report: _Report) -> None:
    if services.reranker.runner.state is not ModelState.NOT_LOADED:
        report.lines.append(f"Reranker: {services.reranker.runner.state}")
        return
    report.lines.append("Reranker: installed")
    store, chosen = ModelStore.of(services.settings), services.settings.ml.reranker.model_id
    for model in [named(chosen), *(each for each in DEFAULTS if each.is_embedder)] if chosen else DEFAULTS:
        if store.is_whole(model):
            report.lines.append(f"  {model.id}: ready")
        elif store.is_staged(model):
            report.problem("it is damaged; run `openzim-fast download-models`", f"  {model.id}: ")
        elif store.may_download:
            report.lines.append(f"  {model.id}: downloaded on first use")
        else:
            report.lines.append(f"  {model.id}: missing; run `openzim-fast download-models`")


def doctor(given: Namespace, settings: Settings) -> int:
    services, report = Library(given.paths, settings).services, _Report()
    _check_archives(services, report)
    _check_cache(settings, report)
    _check_models(services, report)
    report.lines.append("See the lines marked PROBLEM." if report.has_problem else "No problems were found.")
    print(inert("\n".join(report.lines)))
    return 1 if report.has_problem else 0
