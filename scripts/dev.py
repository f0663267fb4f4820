"""Sets up .venv on first use, builds the Rust core, and runs one task.

python3 scripts/dev.py demo [QUESTION]    answer from the built-in sample
python3 scripts/dev.py test [PYTEST...]   run all tests, Rust and Python
python3 scripts/dev.py gate [OPTION...]   the quality gate
python3 scripts/dev.py lint               ruff, mypy, import-linter, cargo fmt and clippy
python3 scripts/dev.py bench [PYTEST...]  the short benchmarks
"""

import os
import subprocess
import sys
import venv
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")


def run(*command: str) -> None:
    environment = {**os.environ, "VIRTUAL_ENV": str(VENV), "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    if status := subprocess.run(command, cwd=ROOT, env=environment, check=False).returncode:
        sys.exit(status)


def install(extras: str) -> None:
    """Dependencies are installed again only when pyproject.toml has changed."""
    marker = VENV / f"installed-{zlib.crc32((ROOT / 'pyproject.toml').read_bytes() + extras.encode()):08x}"
    if marker.exists():
        run(PYTHON, "-m", "maturin", "develop", "--release", "--quiet", "--skip-install")
        return
    print("Setting up .venv and compiling the Rust core. The first time takes a few minutes.", file=sys.stderr)
    if not BIN.exists():
        venv.create(VENV, with_pip=True)
    run(PYTHON, "-m", "pip", "install", "--quiet", "maturin>=1.17,<2")
    run(PYTHON, "-m", "pip", "install", "--quiet", "--no-build-isolation", "--editable", f".{extras}")
    marker.touch()


def main() -> None:
    task, *rest = sys.argv[1:] or [""]
    if task not in ("demo", "test", "gate", "lint", "bench"):
        sys.exit(__doc__)
    if not (3, 11) <= sys.version_info < (3, 15):
        sys.exit("openzim-fast needs Python 3.11 to 3.14.")
    install("" if task == "demo" else "[reranker,dev]")
    if task == "demo":
        run(PYTHON, "-m", "openzim_fast", "demo", *rest)
    elif task == "test":
        run("cargo", "test", "--release", "--quiet", "--package", "openzim-core")
        run(PYTHON, "-m", "pytest", "--quiet", *rest)
    elif task == "gate":
        run(PYTHON, "eval/gate.py", *rest)
    elif task == "lint":
        run(PYTHON, "-m", "ruff", "check", ".")
        run(PYTHON, "-m", "ruff", "format", "--check", ".")
        run(PYTHON, "-m", "mypy")
        run(str(BIN / "lint-imports"), "--no-cache", "--no-logo")
        run("cargo", "fmt", "--all", "--check")
        # This also compiles the fuzz targets.
        run("cargo", "clippy", "--release", "--quiet", "--workspace", "--all-targets", "--", "--deny", "warnings")
    else:
        columns = ("--benchmark-columns=median,iqr,rounds", "--benchmark-sort=name")
        run(PYTHON, "-m", "pytest", "benches", "--quiet", "--benchmark-max-time=0.5", *columns, *rest)


if __name__ == "__main__":
    main()
