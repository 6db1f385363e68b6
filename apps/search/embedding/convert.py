"""Turn an XLM-RoBERTa encoder's safetensors into an int8 ONNX graph, with no torch.

The graph takes one unpadded text, so that a vector never depends on its neighbours in a batch. Word vectors stay
outside it, in a file that is mapped into memory: a process pays only for the words that it meets.
"""

import json
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401 - teaches numpy the bfloat16 that the weights come in
import numpy as np
from onnx import TensorProto, helper, numpy_helper, save_model
from safetensors.numpy import load_file

RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's fused operators
BLOCK = 128
WEIGHT_RANGE = 63  # x86 processors without VNNI overflow on weights that use all eight bits


class _Graph:
    def __init__(self, weights: dict[str, np.ndarray], config: dict[str, Any]) -> None:
        self.weights, self.config = weights, config
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def weight(self, name: str) -> np.ndarray:
        return self.weights[name].astype(np.float32)

    def op(self, kind: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        output = f"n{len(self.nodes)}"
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def constant(self, value: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def linear(self, x: str, name: str) -> str:
        weight = self.weight(f"{name}.weight").T
        scale = np.abs(weight).max(axis=0).clip(1e-12) / WEIGHT_RANGE
        rounded = np.round(weight / scale).astype(np.int8)
        return self.op("DynamicQuantizeMatMul", x, rounded, scale, "", self.weight(f"{name}.bias"), domain=RUNTIME)

    def fine_linear(self, x: str, name: str) -> str:
        """Slower, with a scale for each block of each token: a few huge inputs would otherwise drown the rest."""
        weight = self.weight(f"{name}.weight")
        blocks = weight.reshape(len(weight), -1, BLOCK)
        scale = np.abs(blocks).max(axis=2).clip(1e-12) / 127
        rounded = (np.round(blocks / scale[..., None]) + 128).astype(np.uint8)
        shape = {"N": weight.shape[0], "K": weight.shape[1], "bits": 8, "block_size": BLOCK, "accuracy_level": 4}
        return self.op("MatMulNBits", x, rounded, scale, "", "", self.weight(f"{name}.bias"), domain=RUNTIME, **shape)

    def add_and_norm(self, x: str, skip: str, name: str) -> str:
        scale, bias = self.weight(f"{name}.LayerNorm.weight"), self.weight(f"{name}.LayerNorm.bias")
        epsilon = self.config["layer_norm_eps"]
        return self.op("SkipLayerNormalization", x, skip, scale, bias, epsilon=epsilon, domain=RUNTIME)

    def layer(self, x: str, context: str, name: str) -> str:
        query = self.linear(x, f"{name}.attention.self.query")
        key, value = (self.linear(context, f"{name}.attention.self.{part}") for part in ("key", "value"))
        heads = self.config["num_attention_heads"]
        seen = self.op("MultiHeadAttention", query, key, value, num_heads=heads, domain=RUNTIME)
        x = self.add_and_norm(self.linear(seen, f"{name}.attention.output.dense"), x, f"{name}.attention.output")
        inner = self.op("Gelu", self.fine_linear(x, f"{name}.intermediate.dense"), domain=RUNTIME)
        return self.add_and_norm(self.linear(inner, f"{name}.output.dense"), x, f"{name}.output")

    def encoder(self) -> str:
        start, one = np.array([0]), np.array([1])
        places = self.weight("embeddings.position_embeddings.weight")[self.config["pad_token_id"] + 1 :]
        places += self.weight("embeddings.token_type_embeddings.weight")[0]
        placed = self.op("Slice", places[None], start, self.op("Shape", "words", start=1, end=2), one)
        x = self.add_and_norm("words", placed, "embeddings")
        last = self.config["num_hidden_layers"] - 1
        for number in range(last):
            x = self.layer(x, x, f"encoder.layer.{number}")
        # The vector is the first token's, so the last layer need compute no other.
        return self.layer(self.op("Slice", x, start, one, one), x, f"encoder.layer.{last}")


def convert(source: Path, target: Path) -> None:
    """Write `encoder.onnx` and `words.npy` into `target`."""
    config = json.loads((source / "config.json").read_bytes())
    graph = _Graph(load_file(source / "model.safetensors"), config)
    width = config["hidden_size"]
    vector = helper.make_tensor_value_info(graph.encoder(), TensorProto.FLOAT, [1, 1, width])
    words = helper.make_tensor_value_info("words", TensorProto.FLOAT, [1, "tokens", width])
    body = helper.make_graph(graph.nodes, "encoder", [words], [vector], graph.constants)
    operators = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)]
    save_model(helper.make_model(body, opset_imports=operators, ir_version=8), target / "encoder.onnx")
    np.save(target / "words.npy", graph.weights["embeddings.word_embeddings.weight"].astype(np.float16))
