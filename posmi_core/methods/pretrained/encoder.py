"""A vector for every token in its sentence: the mean of its pieces at one layer."""

import hashlib
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain
from typing import Any

import numpy as np
import torch

from posmi_core.corpus.text import Floats, Text
from posmi_core.methods.pretrained.hub import in_brief, load_model, not_an_encoder
from posmi_core.methods.pretrained.windows import Window, batches, blocks, windows
from posmi_core.numerics.devices import computing
from posmi_core.support.errors import PosmiError

MOST_PIECES, MOST_PIECES_OF_A_WORD, MOST_CHARACTERS = 512, 24, 100


class Encoder:
    def __init__(self, model: str, layer: int | None, device: str) -> None:
        self._tokeniser, network = load_model(model, layer)
        self._device, self._lock = "cpu", threading.Lock()
        self.size: int = network.config.hidden_size
        try:
            self._try_out(network)
        except Exception as error:
            raise PosmiError(f"{not_an_encoder(model)} The cause: {in_brief(error)}") from None
        self._device, self._network = device, network.to(device)

    def _try_out(self, network: Any) -> None:
        """Learn how the model wants its input, and see that it gives a vector for each piece."""
        self._space = ""
        together = self._tokeniser("a a", add_special_tokens=False)["input_ids"]
        if together[-len(alone := self._pieces(["a"])[0]) :] != alone:
            self._space = " "  # it has ignored `add_prefix_space`, as ModernBERT's does
        probe = self._tokeniser(self._space + "a", return_special_tokens_mask=True)
        first, ids = probe["special_tokens_mask"].index(0), probe["input_ids"]
        self._opening = ids[:first]
        self._closing = ids[first + probe["special_tokens_mask"].count(0) :]
        positions = getattr(network.config, "max_position_embeddings", MOST_PIECES + 2) - 2
        self._room = min(MOST_PIECES, positions) - len(self._opening) - len(self._closing)
        self.fingerprint, self._network = _fingerprint(network, ids), network
        if self._states([together]).shape != (1, len(together) + len(self._closing), self.size):
            raise ValueError("It does not give a vector for each piece.")

    def encode(self, text: Text, threads: int) -> Iterator[tuple[range, Callable[[], Floats]]]:
        """For each block, its positions and a function that computes their (B, H) vectors."""
        most = min(MOST_PIECES_OF_A_WORD, self._room // 2)
        pieces = [ids[:most] for ids in self._pieces(text.words)]
        lengths = np.array(list(map(len, pieces)))
        for block in blocks(windows(text, lengths, self._room)):
            positions = range(block[0].start, block[-1].stop)
            yield positions, partial(self._read, text, pieces, block, threads)

    def _pieces(self, words: Sequence[str]) -> list[list[int]]:
        """A word that the tokeniser drops whole, such as a lone accent, is an unknown piece."""
        alone = [[self._space + word[:MOST_CHARACTERS]] for word in words]
        with self._lock:
            found = self._tokeniser(alone, is_split_into_words=True, add_special_tokens=False)
        return [ids or [self._tokeniser.unk_token_id or 0] for ids in found["input_ids"]]

    def _read(
        self, text: Text, pieces: list[list[int]], block: list[Window], threads: int
    ) -> Floats:
        origin = block[0].start
        vectors = np.empty((block[-1].stop - origin, self.size), dtype=np.float16)
        for batch in batches(block):
            words = [[pieces[i] for i in text.tokens[w.left : w.right].tolist()] for w in batch]
            with computing(threads):
                states = self._states([list(chain(*ids)) for ids in words])
            for window, ids, rows in zip(batch, words, states, strict=True):
                lengths = np.array(list(map(len, ids)))
                sums = np.add.reduceat(rows[: window.pieces], lengths.cumsum() - lengths)
                kept = slice(window.start - window.left, window.stop - window.left)
                means = (sums / lengths[:, None])[kept].clip(-6e4, 6e4)
                vectors[window.start - origin : window.stop - origin] = means
        return vectors

    def _states(self, rows: list[list[int]]) -> Floats:
        """(B, longest, H) the states of rows of piece ids, starting at each row's first piece."""
        rows = [self._opening + row + self._closing for row in rows]
        mask = np.arange(max(map(len, rows))) < np.array(list(map(len, rows)))[:, None]
        ids = np.full(mask.shape, self._tokeniser.pad_token_id or 0, dtype=np.int64)
        ids[mask] = list(chain(*rows))
        inputs, attended = (torch.from_numpy(x).to(self._device) for x in (ids, mask))
        with torch.no_grad():
            states = self._network(input_ids=inputs, attention_mask=attended).last_hidden_state
        found: Floats = states.cpu().numpy()[:, len(self._opening) :]
        return found


def _fingerprint(network: torch.nn.Module, probe: list[int]) -> str:
    """Tells models apart by a sample of their weights, whatever their names."""
    digest = hashlib.sha256(str(probe).encode())
    for name, weight in sorted(network.named_parameters()):
        if "pooler" not in name:  # it is unused, and random where a model was saved without it
            digest.update(weight.detach().numpy().ravel()[:: 1 + weight.numel() // 64].tobytes())
    return digest.hexdigest()[:16]


_loading = threading.Lock()
_kept = lru_cache(maxsize=1)(Encoder)


def encoder(model: str, layer: int | None, device: str) -> Encoder:
    """A model's encoder. The last one is kept, since it takes seconds to load."""
    with _loading:
        return _kept(model, layer, device)
