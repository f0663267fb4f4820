"""How is the product configured? Field `a.b` is the environment variable `OPENZIM_MCP_A__B`."""

import logging
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import msgspec
from msgspec import Meta, Struct, field

from openzim_fast.errors import ConfigError
from openzim_fast.system import expanded

PREFIX = "OPENZIM_MCP_"
Count = Annotated[int, Meta(ge=1)]
Size = Annotated[int, Meta(ge=0, le=2**62)]
Seconds = Annotated[float, Meta(ge=0, le=1e9)]
_VARIABLE = re.compile(r"\$\w+|\$\{.*?\}|%\w+%")
_BOOLEANS = {
    "yes": "true",
    "on": "true",
    "y": "true",
    "t": "true",
    "no": "false",
    "off": "false",
    "n": "false",
    "f": "false",
}

log = logging.getLogger(__name__)


class QueryRewrite(Struct, frozen=True):
    enabled: bool = True
    misspellings_path: str | None = None
    exclusions_path: str | None = None


class SmartRetrieval(Struct, frozen=True):
    enabled: bool = True
    cache_size: Size = 1000
    cache_ttl: Seconds = 3600
    search_limit: Count = 10
    min_confidence: Annotated[float, Meta(ge=0, le=1)] = 0.7


class Cache(Struct, frozen=True):
    enabled: bool = True
    max_bytes: Size = 64 << 20
    dir: str | None = None


class Index(Struct, frozen=True):
    auto_max_bytes: Size = 200_000_000
    wait_seconds: Seconds = 2


class Content(Struct, frozen=True):
    max_content_length: Count = 100_000
    snippet_length: Count = 400
    default_search_limit: Count = 10
    infobox_kv_limit: Size = 30


class Synthesize(Struct, frozen=True):
    top_n: Count = 14
    output_char_budget: Annotated[int, Meta(ge=500)] = 6000


class RateLimit(Struct, frozen=True):
    enabled: bool = True
    requests_per_second: Annotated[float, Meta(gt=0)] = 20
    burst_size: Annotated[int, Meta(ge=2)] = 40
    max_wait_seconds: Seconds = 15


class Reranker(Struct, frozen=True):
    enabled: bool = True
    model_id: str | None = None
    cache_dir: str | None = None
    allow_model_download: bool = True
    min_query_tokens: Size = 4


class Models(Struct, frozen=True):
    reranker: Reranker = Reranker()
    max_bytes: Size = 305_000_000


class Logging(Struct, frozen=True):
    level: Literal["debug", "info", "warning", "error", "critical"] = "info"


class Settings(Struct, frozen=True):
    archives_dir: str | None = None
    tool_mode: Literal["simple", "advanced", "classic"] = "simple"
    transport: Literal["stdio", "http"] = "stdio"
    host: str = "127.0.0.1"
    port: Annotated[int, Meta(ge=1, le=65535)] = 8000
    workers: Count = 1
    server_name: str = "openzim-fast"
    auth_token: str | None = None
    insecure_disable_auth: bool = False
    cors_origins: list[str] = field(default_factory=list)
    allowed_hosts: list[str] = field(default_factory=list)
    stateless_http: bool = False
    subscriptions_enabled: bool = True
    watch_interval_seconds: Annotated[float, Meta(gt=0)] = 5
    presets_override_path: str | None = None
    kiwix_serve_url: Annotated[str, Meta(pattern=r"^https?://[^\s()<>]+$")] | None = None
    deadline_seconds: Seconds = 10
    logging: Logging = Logging()
    query_rewrite: QueryRewrite = QueryRewrite()
    smart_retrieval: SmartRetrieval = SmartRetrieval()
    cache: Cache = Cache()
    index: Index = Index()
    content: Content = Content()
    synthesize: Synthesize = Synthesize()
    rate_limit: RateLimit = RateLimit()
    ml: Models = Models()

    @classmethod
    def from_env(cls, environ: Mapping[str, str] = os.environ) -> Self:
        tree: dict[str, Any] = {}
        named = {name.upper(): value for name, value in environ.items()}
        if _BOOLEANS.get(off := named.get("OPENZIM_RERANKER_DISABLE", "").lower(), off) in ("1", "true"):
            named[f"{PREFIX}ML__RERANKER__ENABLED"] = "false"
        for name, value in named.items():
            # Templates and settings forms leave values empty. A token that went missing must not open the server.
            if name.startswith(PREFIX) and (value.strip() or name == f"{PREFIX}AUTH_TOKEN"):
                _set(tree, name, value)
        return msgspec.convert(tree, cls)

    @property
    def archives_folder(self) -> Path:
        """What is served when no path is given."""
        if self.archives_dir:
            return expanded(self.archives_dir)
        import platformdirs

        return platformdirs.user_data_path("openzim-fast", appauthor=False) / "archives"

    @property
    def cache_dir(self) -> Path:
        if self.cache.dir:
            return expanded(self.cache.dir)
        import platformdirs

        return platformdirs.user_cache_path("openzim-fast", appauthor=False)


def _set(tree: dict[str, Any], name: str, value: str) -> None:
    *groups, key = name.removeprefix(PREFIX).lower().split("__")
    kind: Any = Settings
    for step in (*groups, key):
        kind = getattr(kind, "__annotations__", {}).get(step)
    if kind is None:
        log.warning("%s means nothing to openzim-fast and is ignored.", name)
        return
    for group in groups:
        tree = tree.setdefault(group, {})
    text = value.strip()
    if key.endswith(("dir", "path")) and (unset := _VARIABLE.match(str(expanded(text)))):
        raise ConfigError(f"{name}={value!r} starts with {unset[0]}, which is not set. Write the path out.")
    try:
        if kind == list[str] or (isinstance(kind, type) and issubclass(kind, Struct)):
            tree[key] = msgspec.to_builtins(msgspec.json.decode(text, type=kind))
        elif kind is bool:
            tree[key] = msgspec.convert(_BOOLEANS.get(text.lower(), text), bool, strict=False)
        elif kind in (str, str | None):
            tree[key] = text
        else:
            is_choice = getattr(kind, "__origin__", None) is Literal
            tree[key] = msgspec.convert(text.lower() if is_choice else text, kind, strict=False)
    except msgspec.MsgspecError as error:
        choices = kind.__args__ if getattr(kind, "__origin__", None) is Literal else ()
        advice = f"Use one of: {', '.join(choices)}." if choices else "Correct it or unset it."
        form = ' Lists are JSON, like ["a", "b"].' if kind == list[str] else ""
        raise ConfigError(f"{name}={value!r} is not valid ({error}).{form} {advice}") from error


def read_user_file(path: str | None, what: str) -> str | None:
    if not path:
        return None
    try:
        text = expanded(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise ConfigError(f"The {what} file {path} cannot be read: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        raise ConfigError(f"The {what} file {path} is not UTF-8. Save it as UTF-8.") from error
    if "\0" in text:
        raise ConfigError(f"The {what} file {path} is not UTF-8 text. Save it as UTF-8.")
    return text
