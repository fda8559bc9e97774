"""Fetches a SmolLM2 chat model from Hugging Face and writes it as one GGUF file.

Usage: to_gguf.py REPOSITORY CACHE OUTPUT

llama.cpp's packages leave out its converter, which needs PyTorch. This one
knows a single architecture and needs only NumPy.
"""

import json
import struct
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray

Weights = NDArray[np.float32]


def tensors(path: Path) -> Iterator[tuple[str, Weights]]:
    """Reads a safetensors file of bfloat16, a type that NumPy lacks."""
    with path.open("rb") as file:
        (size,) = struct.unpack("<Q", file.read(8))
        index = json.loads(file.read(size))
        index.pop("__metadata__", None)
        for name, entry in index.items():
            if entry["dtype"] != "BF16":
                sys.exit(f"{name} is {entry['dtype']}, not BF16")
            start, end = entry["data_offsets"]
            file.seek(8 + size + start)
            halves = np.frombuffer(file.read(end - start), dtype="<u2")
            yield name, (halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])


def interleave(weights: Weights, heads: int) -> Weights:
    """Puts the two halves of each rotary pair side by side, as llama.cpp expects."""
    rows, columns = weights.shape
    return weights.reshape(heads, 2, -1, columns).transpose(0, 2, 1, 3).reshape(rows, columns)


def describe(out: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_vocab_size(config["vocab_size"])
    out.add_bos_token_id(config["bos_token_id"])
    out.add_eos_token_id(config["eos_token_id"])
    out.add_file_type(gguf.LlamaFileType.MOSTLY_F16)


def add_tokenizer(out: gguf.GGUFWriter, tokenizer: dict[str, Any], template: str) -> None:
    vocabulary = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)
    out.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
    out.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    out.add_add_bos_token(False)
    out.add_chat_template(template)


def main(repository: str, cache: str, output: str) -> None:
    def fetch(name: str) -> Path:
        return Path(hf_hub_download(repository, name, cache_dir=cache))

    def load(name: str) -> dict[str, Any]:
        return json.loads(fetch(name).read_text(encoding="utf-8"))

    config = load("config.json")
    out = gguf.GGUFWriter(output, "llama")
    out.add_name(repository.split("/")[-1])
    describe(out, config)
    add_tokenizer(out, load("tokenizer.json"), load("tokenizer_config.json")["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in tensors(fetch("model.safetensors")):
        if name.endswith("q_proj.weight"):
            weights = interleave(weights, config["num_attention_heads"])
        elif name.endswith("k_proj.weight"):
            weights = interleave(weights, config["num_key_value_heads"])
        stored = weights.astype(np.float16) if weights.ndim == 2 else weights
        out.add_tensor(names.get_name(name, try_suffixes=(".weight",)), stored)

    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
