"""`openzim-fast doctor`"""

from argparse import Namespace

from openzim_fast import _core
from openzim_fast.archives import checksum
from openzim_fast.archives.archive import INDEXES, Archive
from openzim_fast.errors import ArchiveError, reading
from openzim_fast.library import Library
from openzim_fast.render.fence import inert
from openzim_fast.render.lines import size
from openzim_fast.rerank import models
from openzim_fast.settings import Settings


def _describe(archive: Archive) -> list[str]:
    # Reading a large archive through would take minutes.
    if archive.zim.size <= archive.settings.index.auto_max_bytes:
        with reading(archive.name):
            if not checksum.check(archive.parts).holds:
                raise _core.Damaged("its checksum does not match")
    own = archive.own_index.exists
    rows = [
        f"{archive.page_count} pages, language {archive.language.code}, read as {archive.site.type}",
        f"own full-text index: {'yes' if own else 'no'}",
    ]
    for what, attribute in INDEXES.items():
        label = getattr(archive, attribute).label.removesuffix(f" of {archive.name}")
        rows.append(f"{label}: {archive.index_state(what, check=True)}")
    return rows


def doctor(given: Namespace, settings: Settings) -> int:
    library = Library(given.paths, settings)
    infos, lines, problems = library.archives(), [], 0
    for info in infos:
        try:
            rows = _describe(library.catalog.one(info.path))
        except ArchiveError as error:
            rows, problems = [f"PROBLEM: {error}"], problems + 1
        if info.superseded_by:
            rows.append(f"an older edition of {info.superseded_by}, used only when named")
        lines += [f"{info.name} ({size(info.size_bytes)})", *(f"  {row}" for row in rows)]
    lines += ["PROBLEM: no .zim files were found."] * (not infos)
    for warning in library.unused_presets():
        lines.append(f"PROBLEM: {warning}")
        problems += 1
    lines += [
        f"Cache folder: {settings.cache_dir}",
        f"Reranker: {library.reranker.state.replace('not loaded yet', 'installed')}",
    ]
    if library.reranker.state == "not loaded yet":
        store, chosen = models.Store(settings), settings.ml.reranker.model_id
        missing = "downloaded on first use" if store.may_download else "missing; run `openzim-fast download-models`"
        for model in [models.named(chosen)] if chosen else models.DEFAULTS:
            state = "ready" if store.is_staged(model) else missing
            if store.is_staged(model) and not store.is_whole(model):
                state, problems = "PROBLEM: it is damaged; run `openzim-fast download-models`", problems + 1
            lines.append(f"  {model.id}: {state}")
    print(inert("\n".join(lines)))
    return int(problems > 0 or not infos)
