"""Runs one model: a cross-encoder on a query and a text, or an embedder on a text."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

# onnxruntime writes a device id and queues a report as it is imported, unless this is set by then.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from openzim_fast.models.tokens import Tokens, tokenizer_in

T = TypeVar("T")
QUERY_CHARS = 300
TEXT_CHARS = 1000
PAIR_TOKENS = 256

# One unpadded pair for each thread beats one padded batch on all of them.
_THREADS = ThreadPoolExecutor(min(os.cpu_count() or 1, 8), "reranker")


class Encoder:
    def __init__(self, folder: Path, pair_tokens: int = PAIR_TOKENS) -> None:
        """`folder` holds `tokenizer.json` and `model.onnx`."""
        # For a host program that imported onnxruntime before we could.
        onnxruntime.disable_telemetry_events()
        self._tokenizer = tokenizer_in(folder, pair_tokens)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        # Higher levels would fuse the layer norms, and so slow them down.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        # Memory plans are made for each input length, and nearly every pair has a new one.
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, providers=["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]

    def _run(self, tokens: Tokens) -> NDArray[np.float32]:
        ids, types = (np.array([numbers], np.int64) for numbers in tokens)
        known = {"input_ids": ids, "token_type_ids": types, "attention_mask": np.ones_like(ids)}
        return np.asarray(self._session.run(None, {name: known[name] for name in self._inputs})[0])

    @staticmethod
    def on_all_cores(work: Callable[[str], T], texts: Sequence[str]) -> list[T]:
        return list(_THREADS.map(work, texts))

    def score_pair(self, query: str, text: str) -> float:
        return float(self._run(self._tokenizer.encode(query, text)).item())

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        return self.on_all_cores(lambda text: self.score_pair(query[:QUERY_CHARS], text[:TEXT_CHARS]), texts)

    def vector(self, text: str) -> bytes:
        """Of length 1, as little-endian floats."""
        return self._run(self._tokenizer.encode(text[:TEXT_CHARS])).astype("<f4").tobytes()

    @staticmethod
    def cosines(vector: bytes, others: Sequence[bytes]) -> list[float]:
        own = np.frombuffer(vector, "<f4")
        return [float(own @ np.frombuffer(other, "<f4")) for other in others]
