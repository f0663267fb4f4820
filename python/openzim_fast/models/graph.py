"""How do the weights of a BERT or XLM-RoBERTa model become a fast ONNX graph?

The graph reads one unpadded text or pair, and uses onnxruntime's fused operators. A cross-encoder's last layer runs
for the first token only, since its classifier reads no other. An embedder gives the mean of all tokens.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from openzim_fast.errors import ConfigError
from openzim_fast.models.integrity import WORDS

_FUSED = "com.microsoft"
# Without VNNI, x86 sums two 8-bit products in 16 bits. Weights of 7 bits cannot overflow that.
_WEIGHT_RANGE = 63
_ROWS_AT_ONCE = 8192
# A longer vocabulary is most of its model.
_MOST_ROWS_IN_GRAPH = 100_000


def _quantise(values: NDArray[np.float32], axis: int, top: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = np.maximum(np.maximum(values.max(axis, keepdims=True), -values.min(axis, keepdims=True)) / top, 1e-12)
    return np.rint(values / scales).astype(np.int8), scales.astype(np.float32)


class _Graph:
    def __init__(self, weights: Path, config: dict[str, Any], folder: Path, quantised: bool) -> None:
        self._weights, self._config, self._folder, self._quantised = weights, config, folder, quantised
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def tensor(self, name: str, rows: slice = slice(None)) -> NDArray[np.float32]:
        # The file is mapped anew each time, so that what has been read does not stay in memory.
        with safe_open(self._weights, "numpy") as weights:  # type: ignore[no-untyped-call, unused-ignore]
            return np.asarray(weights.get_slice(name)[rows], np.float32)

    def constant(self, value: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(value), f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        self.nodes.append(helper.make_node(kind, inputs, [f"n{len(self.nodes)}"], **attributes))
        return str(self.nodes[-1].output[0])

    def lookup(self, name: str, ids: str) -> str:
        if not self._quantised or "word" not in name:
            return self.op("Gather", self.constant(self.tensor(name)), ids)
        count, scales = self._config["vocab_size"], []
        with (self._folder / WORDS).open("wb") as file:
            for at in range(0, count, _ROWS_AT_ONCE):
                values, scale = _quantise(self.tensor(name, slice(at, min(at + _ROWS_AT_ONCE, count))), 1, 127)
                file.write(values.tobytes())
                scales.append(scale)
        rows = self.op("Gather", self._words([count, self._config["hidden_size"]]), ids)
        row_scales = self.op("Gather", self.constant(np.concatenate(scales)), ids)
        return self.op("Mul", self.op("Cast", rows, to=TensorProto.FLOAT), row_scales)

    def _words(self, shape: list[int]) -> str:
        """onnxruntime maps a table that is kept beside the graph, so only the words in use take memory."""
        file = self._folder / WORDS
        if shape[0] <= _MOST_ROWS_IN_GRAPH:
            table = np.fromfile(file, np.int8).reshape(shape)
            file.unlink()
            return self.constant(table)
        tensor = TensorProto(name=f"c{len(self.constants)}", data_type=TensorProto.INT8, dims=shape)
        tensor.data_location = TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value=WORDS)
        self.constants.append(tensor)
        return str(tensor.name)

    def dense(self, name: str, x: str, *, exact: bool = False) -> str:
        weight, bias = self.tensor(f"{name}.weight").T, self.constant(self.tensor(f"{name}.bias"))
        if exact or not self._quantised:
            return self.op("Add", self.op("MatMul", x, self.constant(weight)), bias)
        values, scales = _quantise(weight, 0, _WEIGHT_RANGE)
        return self.op(
            "DynamicQuantizeMatMul", x, self.constant(values), self.constant(scales[0]), "", bias, domain=_FUSED
        )

    def add_and_norm(self, name: str, x: str, skip: str) -> str:
        scale, shift = (self.constant(self.tensor(f"{name}.LayerNorm.{part}")) for part in ("weight", "bias"))
        # In onnxruntime 1.32 this pair is several times faster than the fused SkipLayerNormalization.
        return self.op(
            "LayerNormalization", self.op("Add", x, skip), scale, shift, epsilon=self._config["layer_norm_eps"]
        )

    def layer(self, name: str, x: str, *, is_last: bool) -> str:
        rows = self.op("Slice", x, *(self.constant(np.array([n])) for n in (0, 1, 1))) if is_last else x
        query = self.dense(f"{name}.attention.self.query", rows)
        key, value = (self.dense(f"{name}.attention.self.{part}", x) for part in ("key", "value"))
        attended = self.op(
            "MultiHeadAttention", query, key, value, domain=_FUSED, num_heads=self._config["num_attention_heads"]
        )
        x = self.add_and_norm(f"{name}.attention.output", self.dense(f"{name}.attention.output.dense", attended), rows)
        inner = self.op("Gelu", self.dense(f"{name}.intermediate.dense", x), domain=_FUSED)
        return self.add_and_norm(f"{name}.output", self.dense(f"{name}.output.dense", inner), x)

    def encoded(self, prefix: str, *, first_token_only: bool) -> str:
        embeddings = f"{prefix}embeddings"
        # RoBERTa numbers its positions from just after the padding token.
        first = 0 if self._config["model_type"] == "bert" else self._config["pad_token_id"] + 1
        positions = self.tensor(f"{embeddings}.position_embeddings.weight")[first:]
        length = self.op("Shape", "input_ids", start=1, end=2)
        placed = self.op("Slice", self.constant(positions), self.constant(np.array([0])), length)
        types = self.lookup(f"{embeddings}.token_type_embeddings.weight", "token_type_ids")
        words = self.lookup(f"{embeddings}.word_embeddings.weight", "input_ids")
        x = self.add_and_norm(embeddings, words, self.op("Add", types, placed))
        layers = self._config["num_hidden_layers"]
        for number in range(layers):
            x = self.layer(f"{prefix}encoder.layer.{number}", x, is_last=first_token_only and number == layers - 1)
        return x

    def logit(self) -> str:
        if self._config["model_type"] == "bert":
            prefix, pooler, classifier = "bert.", "bert.pooler.dense", "classifier"
        else:
            prefix, pooler, classifier = "roberta.", "classifier.dense", "classifier.out_proj"
        pooled = self.op("Tanh", self.dense(pooler, self.encoded(prefix, first_token_only=True), exact=True))
        return self.dense(classifier, pooled, exact=True)

    def vector(self) -> str:
        return self.op("LpNormalization", self.op("ReduceMean", self.encoded("", first_token_only=False), axes=[1]))


def compile_model(source: Path, target: Path, *, is_embedder: bool = False, quantised: bool = True) -> None:
    """Reads `config.json` and `model.safetensors` in `source`."""
    config = json.loads((source / "config.json").read_bytes())
    is_known = config.get("model_type") in ("bert", "xlm-roberta") and config.get("hidden_act") == "gelu"
    if not is_known or (not is_embedder and len(config.get("id2label", "")) != 1):
        raise ConfigError(
            f"{source} is not a BERT or XLM-RoBERTa cross-encoder with one output. Add a model.onnx of your own"
        )
    graph = _Graph(source / "model.safetensors", config, target.parent, quantised)
    output, width = (graph.vector(), config["hidden_size"]) if is_embedder else (graph.logit(), 1)
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"])
        for name in ("input_ids", "token_type_ids")
    ]
    outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, [1, 1, width])]
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
    body = helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants)
    onnx.save(helper.make_model(body, opset_imports=opsets, ir_version=8), target)
