"""How relevant is each text to a query, by one cross-encoder?"""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# onnxruntime writes a device id and queues a report as it is imported, unless this is set by then.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, Truncation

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
        tokenizer = Tokenizer.from_file(folder / "tokenizer.json")
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=pair_tokens)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        # Higher levels would fuse the layer norms, and so slow them down.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        # Memory plans are made for each input length, and nearly every pair has a new one.
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, providers=["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]

    def score_pair(self, query: str, text: str) -> float:
        # Archive text that spells "[SEP]" must stay text.
        encoding = self._tokenizer.encode((query, text), encode_special_tokens=True)
        ids = np.array([encoding.ids], np.int64)
        known = {
            "input_ids": ids,
            "token_type_ids": np.array([encoding.type_ids], np.int64),
            "attention_mask": np.ones_like(ids),
        }
        return float(self._session.run(None, {name: known[name] for name in self._inputs})[0].item())

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        return list(_THREADS.map(lambda text: self.score_pair(query[:QUERY_CHARS], text[:TEXT_CHARS]), texts))
