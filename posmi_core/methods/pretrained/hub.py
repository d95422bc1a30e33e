"""Loading a model by its name or folder, with messages that say what to do."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from posmi_core.errors import PosmiError, quote
from posmi_core.methods.pretrained.settings import DEFAULT_MODEL

LAYER_SHARE = 7 / 12  # lower layers know less syntax, and higher ones more of the topic


@contextmanager
def _loading(model: str) -> Iterator[Any]:
    try:
        import transformers
    except ImportError:
        raise PosmiError(
            "The method pretrained needs the package transformers. In posmi's environment, run "
            "`pip install transformers`, or install posmi with its extra `pretrained`."
        ) from None
    transformers.logging.set_verbosity_error()  # it would list the layers that are left out
    try:
        yield transformers
    except (OSError, ValueError, ImportError, RuntimeError) as error:
        cause = " ".join(str(error).split("\n")[0].split()[:40])
        raise PosmiError(
            f"The model {quote(model)} could not be loaded. Set model to a Hugging Face name such "
            f"as {DEFAULT_MODEL}, which needs a connection the first time, or to a folder with a "
            f"tokeniser and safetensors weights. The cause: {cause}"
        ) from None


def load_config(model: str, layer: int | None) -> Any:
    """The model's configuration, less the layers above the chosen one. No weights are fetched."""
    with _loading(model) as transformers:
        config = transformers.AutoConfig.from_pretrained(model, trust_remote_code=False)
    if config.is_encoder_decoder or not all(
        hasattr(config, name) for name in ("num_hidden_layers", "vocab_size", "hidden_size")
    ):
        raise PosmiError(f"The model {quote(model)} is not a text encoder, as {DEFAULT_MODEL} is.")
    if layer and layer > config.num_hidden_layers:
        raise PosmiError(f"The model {quote(model)} has {config.num_hidden_layers} layers only.")
    config.num_hidden_layers = layer or max(1, round(LAYER_SHARE * config.num_hidden_layers))
    return config


def load_model(model: str, layer: int | None) -> tuple[Any, Any]:
    """The tokeniser and the network. Neither code nor pickles are taken from a model's files."""
    config = load_config(model, layer)
    with _loading(model) as transformers:
        tokeniser = transformers.AutoTokenizer.from_pretrained(
            model, add_prefix_space=True, split_special_tokens=True, trust_remote_code=False
        )
        if len(tokeniser) <= len(tokeniser.all_special_tokens):
            raise ValueError("It has no tokeniser.")
        network = transformers.AutoModel.from_pretrained(
            model, config=config, dtype="float32", use_safetensors=True, trust_remote_code=False
        )
    return tokeniser, network.eval()
