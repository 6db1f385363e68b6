"""Getting the built-in model ready, once for all installations on a machine.

`python -m apps.search.embedding.model_files [FOLDER]` prints percentages, and the reason if it fails.
It is a process of its own, because converting takes several times the memory that running does.
"""

import hashlib
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from filelock import FileLock

from apps.search.processes import die_with_parent

MODEL = "ibm-granite/granite-embedding-107m-multilingual"
REVISION = "d6cffd338414d6a1c1f5decfad5fec62eebc90d5"
WEIGHTS_SHA256 = "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283"
FILES = ("config.json", "tokenizer.json", "model.safetensors")
FORMAT = 1  # raise it when `convert` changes


def prepared_folder() -> Path:
    from huggingface_hub.constants import HF_ASSETS_CACHE

    return Path(HF_ASSETS_CACHE) / "xgen" / f"{MODEL.replace('/', '--')}-{REVISION[:8]}-{FORMAT}"


def _download() -> Path:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class Progress(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0), mininterval=0.5)

        def display(self, *_: Any, **__: Any) -> None:
            if (self.total or 0) > 2**25:
                print(self.n * 100 // self.total, flush=True)

    paths = [hf_hub_download(MODEL, name, revision=REVISION, tqdm_class=Progress) for name in FILES]
    return Path(paths[0]).parent


def prepare(source: Path | None) -> None:
    from apps.search.embedding.convert import convert

    target = prepared_folder()
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"), tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        if target.exists():
            return
        source = source or _download()
        with (source / "model.safetensors").open("rb") as weights:
            if hashlib.file_digest(weights, "sha256").hexdigest() != WEIGHTS_SHA256:
                raise ValueError(f"{source / 'model.safetensors'} is damaged, or is another model's")
        (made := Path(scratch) / "model").mkdir()
        shutil.copyfile(source / "tokenizer.json", made / "tokenizer.json")
        convert(source, made)
        made.rename(target)


if __name__ == "__main__":
    die_with_parent()
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    try:
        prepare(Path(sys.argv[1]) if sys.argv[1:] else None)
    except Exception as error:
        print(" ".join(str(error).split())[:300] or type(error).__name__)
        sys.exit(1)
