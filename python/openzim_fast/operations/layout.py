"""An entry as blocks with their links and images, for a face that draws it."""

from msgspec.structs import replace

from openzim_fast import _core
from openzim_fast.operations.read import Opened, article
from openzim_fast.results import Block, Inline, Layout


def layout(opened: Opened) -> Layout:
    """Links and images that the archive lacks are only text, or are left out."""
    archive, page, match = opened
    if match.section_id:
        match = replace(match, section_id=article(opened).match.section_id)
    laid_out = page.layout()
    inlines = (inline for block in laid_out for cell in block.cells for inline in cell)
    paths = list({inline.path for inline in inlines if inline.path is not None})
    entries = dict(zip(paths, archive.entries_at(paths), strict=True))

    def converted(inline: _core.Inline) -> Inline:
        if inline.path is None or (entry := entries[inline.path]) is None:
            return Inline(text="" if inline.is_image else inline.text, url=inline.url)
        if inline.fragment.startswith("/"):
            # A script's route is part of the name, and no section.
            return Inline(text=inline.text, path=f"{entry.path}#{inline.fragment}")
        image_type = entry.mime_type if inline.is_image else None
        return Inline(text=inline.text, path=entry.path, fragment=inline.fragment, image_type=image_type)

    blocks = [
        Block(
            kind=block.kind,
            id=block.id,
            level=block.level,
            prefix=block.prefix,
            cells=[list(map(converted, cell)) for cell in block.cells],
        )
        for block in laid_out
    ]
    return Layout(match=match, language=archive.language.code, blocks=blocks)
