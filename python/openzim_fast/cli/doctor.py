"""`openzim-fast doctor`"""

import math
import os
from argparse import Namespace
from functools import partial

from openzim_fast import _core
from openzim_fast.archives import checksum
from openzim_fast.archives.archive import Archive
from openzim_fast.context import run
from openzim_fast.errors import ArchiveError, reading
from openzim_fast.indexes.store import Indexes
from openzim_fast.library import Library
from openzim_fast.models.store import DEFAULTS, ModelStore, embedder_for, named
from openzim_fast.operations.sampling import has_little_text
from openzim_fast.render.fence import inert
from openzim_fast.render.lines import size
from openzim_fast.services import Services
from openzim_fast.settings import Settings
from openzim_fast.states import IndexState, ModelState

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


def _describe(archive: Archive, services: Services) -> list[str]:
    # Reading a large archive through would take minutes.
    if archive.zim.size <= services.settings.index.auto_max_bytes:
        with reading(archive.name):
            if not checksum.check(archive.parts).holds:
                raise _core.Damaged("its checksum does not match")
    indexes = services.indexes.of(archive)
    return [
        f"{archive.page_count} pages, language {archive.language.code}, read as {archive.site.type}",
        f"own full-text index: {indexes.own.state}",
        *(f"{derived.kind.label}: {derived.status(check=True)}" for derived in indexes.all()),
        *_vectors(indexes, services),
    ]


def _vectors(indexes: Indexes, services: Services) -> list[str]:
    rows = []
    for derived in indexes.vectors.values():
        status = derived.status(check=True)
        if status.state is IndexState.READY and (index := derived.peek()):
            rest = "" if index.is_complete else f" so far; run {derived.command} to go on"
            rows.append(f"{derived.kind.label}: {index.count} passages{rest}")
        elif status.state is not IndexState.MISSING:
            rows.append(f"{derived.kind.label}: {status}")
    if rows or not services.reranker.runner.is_available:
        return rows
    model = embedder_for(indexes.archive.language.code)
    minutes = math.ceil(indexes.archive.zim.size / (_BYTES_PER_CORE_MINUTE * (os.cpu_count() or 1)))
    if minutes > _MOST_SUGGESTED_MINUTES:
        return ["vector index: not built"]
    return [f"vector index: not built; {indexes.vectors[model].command} adds search by meaning, in about {minutes} min"]


def _check_archives(services: Services, report: _Report) -> None:
    snapshot = services.catalog.snapshot()
    for info in snapshot.infos():
        report.lines.append(f"{info.name} ({size(info.size_bytes)})")
        try:
            archive = snapshot.one(info.path)
            report.lines += (f"  {row}" for row in _describe(archive, services))
            if run(services, partial(has_little_text, archive)):
                report.problem(_LITTLE_TEXT, "  ")
        except ArchiveError as error:
            report.problem(error, "  ")
        if info.superseded_by:
            report.lines.append(f"  an older edition of {info.superseded_by}, used only when named")
    if not snapshot.slots:
        report.problem("no .zim files were found.")
    for warning in services.unused_presets():
        report.problem(warning)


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
    report.lines.append(f"Cache folder: {settings.cache_dir}")
    _check_models(services, report)
    print(inert("\n".join(report.lines)))
    return 1 if report.has_problem else 0
