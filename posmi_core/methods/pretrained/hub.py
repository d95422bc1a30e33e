"""Loading a model by its name or folder, with messages that say what to do.

transformers is only ever given a folder. Given a name, it asks the hub about every file, which
takes minutes without a network, and has the hub convert a model that lacks safetensors.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from posmi_core.methods.pretrained.settings import DEFAULT_MODEL
from posmi_core.support.connections import certificate_problem
from posmi_core.support.errors import PosmiError, quote

LAYER_SHARE = 7 / 12  # lower layers know less syntax, and higher ones more of the topic
CONFIG = ["config.json"]
SMALL_FILES = ["*.json", "*.txt", "*.model", "*.spm", "*.codes"]
WEIGHTS = ["model.safetensors", "model-*.safetensors"]

T = TypeVar("T")


def _transformers() -> Any:
    try:
        import transformers
    except ImportError:
        raise PosmiError(
            "The method pretrained needs the package transformers. In posmi's environment, run "
            "`pip install transformers`, or install posmi with its extra `pretrained`."
        ) from None
    transformers.logging.set_verbosity_error()  # it would list the layers that are left out
    if transformers.logging.is_progress_bar_enabled():
        from huggingface_hub.utils.tqdm import enable_progress_bars

        transformers.logging.disable_progress_bar()
        enable_progress_bars()  # those of downloads
    return transformers


def in_brief(error: Exception) -> str:
    return " ".join(str(error).strip().split("\n")[0].split()[:40])


def _load(model: str, read: Callable[[str], T], *files: list[str]) -> T:
    """Read the model's folder. The hub is asked only if its cached copy will not do.

    files: patterns of those to download, in turn, so that the last imply the others.
    """
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        if not os.path.isdir(folder := model):
            if isinstance(cached := try_to_load_from_cache(model, *CONFIG), str):
                with suppress(Exception):
                    return read(os.path.dirname(cached))
            for patterns in files:
                folder = snapshot_download(model, allow_patterns=patterns, ignore_patterns="*/*")
        return read(folder)
    except MemoryError:
        raise
    except Exception as error:  # a model's files can make transformers raise anything
        advice = certificate_problem(error) or (
            f"Set model to a Hugging Face name such as {DEFAULT_MODEL}, which needs a connection "
            "the first time, or to a folder with a tokeniser and safetensors weights. "
            f"The cause: {in_brief(error)}"
        )
        raise PosmiError(f"The model {quote(model)} could not be loaded. {advice}") from None


def not_an_encoder(model: str) -> str:
    return f"The model {quote(model)} is not a text encoder, as {DEFAULT_MODEL} is."


def load_config(model: str, layer: int | None) -> Any:
    """The model's configuration, less the layers above the chosen one. No weights are fetched."""
    read = _transformers().AutoConfig.from_pretrained
    config = _load(model, lambda folder: read(folder, trust_remote_code=False), CONFIG)
    sizes = ("num_hidden_layers", "vocab_size", "hidden_size")
    if config.is_encoder_decoder or any(type(getattr(config, n, None)) is not int for n in sizes):
        raise PosmiError(not_an_encoder(model))
    if layer and layer > config.num_hidden_layers:
        raise PosmiError(f"The model {quote(model)} has {config.num_hidden_layers} layers only.")
    try:
        config.num_hidden_layers = layer or max(1, round(LAYER_SHARE * config.num_hidden_layers))
    except (AttributeError, NotImplementedError):  # its layers are no plain stack
        raise PosmiError(not_an_encoder(model)) from None
    return config


def load_model(model: str, layer: int | None) -> tuple[Any, Any]:
    """The tokeniser and the network. Neither code nor pickles are taken from a model's files."""
    transformers, config = _transformers(), load_config(model, layer)

    def read(folder: str) -> tuple[Any, Any]:
        tokeniser = transformers.AutoTokenizer.from_pretrained(
            folder, add_prefix_space=True, split_special_tokens=True, trust_remote_code=False
        )
        if len(tokeniser) <= len(tokeniser.all_special_tokens):
            raise ValueError("It has no tokeniser.")
        network, report = transformers.AutoModel.from_pretrained(
            folder,
            config=config,
            dtype="float32",
            use_safetensors=True,
            trust_remote_code=False,
            output_loading_info=True,
        )
        if random := [name for name in report["missing_keys"] if "pooler" not in name]:
            raise ValueError(f"Its weights lack {min(random)}.")
        return tokeniser, network.eval()

    return _load(model, read, SMALL_FILES, WEIGHTS)
