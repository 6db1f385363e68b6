"""The built-in model, loaded. It releases the interpreter's lock while it works."""

import os
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer, Truncation

MAX_TOKENS = 512


class Encoder:
    def __init__(self, folder: Path) -> None:
        # ONNX Runtime reports usage to its maker unless this is set before it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # texts run side by side instead, which wastes nothing
        self._session = onnxruntime.InferenceSession(folder / "encoder.onnx", options, ["CPUExecutionProvider"])
        self._words = np.load(folder / "words.npy", mmap_mode="r")
        self._tokenizer = Tokenizer.from_file(folder / "tokenizer.json").compile()

    def encode(self, text: str) -> list[float]:
        tokens = self._tokenizer.encode(text, encode_special_tokens=True, truncation=Truncation(MAX_TOKENS)).ids
        vector = self._session.run(None, {"words": self._words[tokens].astype(np.float32)[None]})[0][0, 0]
        return (vector / np.linalg.norm(vector)).tolist()
