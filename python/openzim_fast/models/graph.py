"""How do a BERT or XLM-RoBERTa cross-encoder's weights become a fast ONNX graph?

The graph scores one unpadded pair, uses onnxruntime's fused operators, and runs its last layer
for the first token only, since the classifier reads no other.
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

_FUSED = "com.microsoft"
# Without VNNI, x86 sums two 8-bit products in 16 bits. Weights of 7 bits cannot overflow that.
_WEIGHT_RANGE = 63


def _quantise(values: NDArray[np.float32], axis: int, top: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = np.maximum(np.maximum(values.max(axis, keepdims=True), -values.min(axis, keepdims=True)) / top, 1e-12)
    return np.rint(values / scales).astype(np.int8), scales.astype(np.float32)


class _Graph:
    def __init__(self, weights: Any, config: dict[str, Any], quantised: bool) -> None:
        self._weights, self._config, self._quantised = weights, config, quantised
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def tensor(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._weights.get_tensor(name), np.float32)

    def constant(self, value: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(value), f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        self.nodes.append(helper.make_node(kind, inputs, [f"n{len(self.nodes)}"], **attributes))
        return str(self.nodes[-1].output[0])

    def lookup(self, name: str, ids: str) -> str:
        if not self._quantised or "word" not in name:
            return self.op("Gather", self.constant(self.tensor(name)), ids)
        # The multilingual vocabulary is most of that model, so it is quantised in slices to save memory.
        table = self._weights.get_slice(name)
        count = table.get_shape()[0]
        slices = [
            _quantise(np.asarray(table[at : min(at + 8192, count)], np.float32), 1, 127) for at in range(0, count, 8192)
        ]
        rows, scales = (
            self.op("Gather", self.constant(np.concatenate(part)), ids) for part in zip(*slices, strict=True)
        )
        return self.op("Mul", self.op("Cast", rows, to=TensorProto.FLOAT), scales)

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


def compile_model(source: Path, target: Path, *, quantised: bool = True) -> None:
    """Reads `config.json` and `model.safetensors` in `source`."""
    config = json.loads((source / "config.json").read_bytes())
    kind = config.get("model_type")
    if (
        kind not in ("bert", "xlm-roberta")
        or config.get("hidden_act") != "gelu"
        or len(config.get("id2label", "")) != 1
    ):
        raise ConfigError(
            f"{source} is not a BERT or XLM-RoBERTa cross-encoder with one output. Add a model.onnx of your own"
        )
    is_bert = kind == "bert"
    prefix = "bert" if is_bert else "roberta"
    with safe_open(source / "model.safetensors", "numpy") as weights:  # type: ignore[no-untyped-call, unused-ignore]
        graph = _Graph(weights, config, quantised)
        embeddings = f"{prefix}.embeddings"
        # RoBERTa numbers its positions from just after the padding token.
        positions = graph.tensor(f"{embeddings}.position_embeddings.weight")[
            0 if is_bert else config["pad_token_id"] + 1 :
        ]
        length = graph.op("Shape", "input_ids", start=1, end=2)
        placed = graph.op("Slice", graph.constant(positions), graph.constant(np.array([0])), length)
        types = graph.lookup(f"{embeddings}.token_type_embeddings.weight", "token_type_ids")
        words = graph.lookup(f"{embeddings}.word_embeddings.weight", "input_ids")
        x = graph.add_and_norm(embeddings, words, graph.op("Add", types, placed))
        layers = config["num_hidden_layers"]
        for number in range(layers):
            x = graph.layer(f"{prefix}.encoder.layer.{number}", x, is_last=number == layers - 1)
        pooler, classifier = (
            ("bert.pooler.dense", "classifier") if is_bert else ("classifier.dense", "classifier.out_proj")
        )
        logits = graph.dense(classifier, graph.op("Tanh", graph.dense(pooler, x, exact=True)), exact=True)
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"])
        for name in ("input_ids", "token_type_ids")
    ]
    outputs = [helper.make_tensor_value_info(logits, TensorProto.FLOAT, [1, 1, 1])]
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
    body = helper.make_graph(graph.nodes, "cross_encoder", inputs, outputs, graph.constants)
    onnx.save(helper.make_model(body, opset_imports=opsets, ir_version=8), target)
