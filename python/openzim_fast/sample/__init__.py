"""A dozen short articles, so that the product can be tried without downloading an archive."""

import html
import tomllib
import zlib
from pathlib import Path
from typing import Any

from openzim_fast.archives.writer import NewPage, NewRedirect, write_archive
from openzim_fast.errors import ConfigError

_ARTICLES = Path(__file__).with_name("articles.toml")


def _html(title: str, article: dict[str, Any]) -> str:
    facts = "".join(
        f"<tr><th>{html.escape(label)}<td>{html.escape(value)}" for label, value in article.get("facts", {}).items()
    )
    blocks = (html.escape(" ".join(block.split())) for block in article["text"].split("\n\n"))
    body = "".join(f"<h2>{block[3:]}</h2>" if block.startswith("## ") else f"<p>{block}</p>" for block in blocks)
    return f'<title>{title}</title><body><h1>{title}</h1><table class="infobox">{facts}</table>{body}</body>'


def sample_entries() -> list[NewPage | NewRedirect]:
    entries: list[NewPage | NewRedirect] = []
    for title, article in tomllib.loads(_ARTICLES.read_text(encoding="utf-8")).items():
        path = title.replace(" ", "_")
        entries.append(NewPage(path, title, _html(title, article)))
        entries += [NewRedirect(name.replace(" ", "_"), name, path) for name in article.get("also", [])]
    return entries


def sample_archive(cache_dir: Path) -> Path:
    """The sample's ZIM file, which is written on first use."""
    file = cache_dir / f"sample-{zlib.crc32(_ARTICLES.read_bytes()):08x}" / "sample.zim"
    if file.exists():
        return file
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        return write_archive(file, sample_entries(), metadata={"Title": "openzim-fast sample"}, main_path="Moon")
    except (OSError, RuntimeError) as error:
        raise ConfigError(
            f"The sample cannot be written to {file.parent}: {error}. Set OPENZIM_MCP_CACHE__DIR."
        ) from error
