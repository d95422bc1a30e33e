from typing import Literal

from pydantic import Field

from posmi_core.methods.settings import VECTORS_FILE, Settings


class NetworkSettings(Settings):
    """The defaults are the paper's, where it gives them."""

    epochs: int = Field(4, ge=1, le=10_000, title="Epochs", description="Passes over the corpus.")
    iterations: int | None = Field(
        None,
        ge=1,
        le=10**9,
        title="Iterations",
        description="Take exactly this many gradient steps, in place of whole epochs.",
    )
    batch_size: int = Field(
        80, ge=2, le=50_000_000, title="Batch size", description="Tokens in each minibatch."
    )
    batching: Literal["random", "sentence"] = Field(
        "random",
        title="Batching",
        description="Draw each minibatch's tokens at random, or take one whole sentence.",
    )
    learning_rate: float = Field(
        0.001, gt=0, le=1, title="Learning rate", description="The step size of Adam."
    )
    width: int = Field(
        2,
        ge=1,
        le=10,
        title="Context width",
        description="How many words on each side the context classifier sees (the paper's H).",
    )
    dimension: int = Field(
        200,
        ge=2,
        le=2_000,
        multiple_of=2,
        title="Dimension",
        description="Size of a word embedding (the paper's d). Each LSTM has half as many units.",
    )
    characters: bool = Field(
        True,
        title="Read characters",
        description="Let the word classifier read the spelling through a BiLSTM.",
    )
    word_dropout: float = Field(
        1.0,
        ge=0,
        le=1_000,
        title="Word dropout",
        description="A word seen n times is hidden with probability a / (n + a) for this a, "
        "which teaches the network about unseen words.",
    )
    moving_average: float = Field(
        0,
        ge=0,
        lt=1,
        title="Moving average",
        description="Estimate cluster shares from past minibatches too, which fade by this factor "
        "at each step. Try 0.9, with a warm start. 0 turns it off.",
    )
    warm_start: int = Field(
        0,
        ge=0,
        le=10**9,
        title="Warm start",
        description="Take this many steps on the plain variational objective first.",
    )
    decoding: Literal["word", "word-and-context"] = Field(
        "word",
        title="Decoding",
        description="Label a token by the argmax of q(z|word), or of p(z|context) · q(z|word).",
    )
    embeddings: str | None = Field(
        None,
        title="Initial embeddings",
        description="A GloVe or word2vec text file to start the word embeddings from. "
        "They take its dimension.",
        json_schema_extra=VECTORS_FILE,
    )
