"""Tiny models, in folders and on a mock of the hub."""

import hashlib
import json
import socket
from http.server import BaseHTTPRequestHandler

import pytest
import transformers
from huggingface_hub import constants
from tokenizers import Tokenizer, models, pre_tokenizers

import posmi_core as posmi
from posmi_core.methods.pretrained.encoder import Encoder
from tests.servers import self_signed, serving

NAME, COMMIT = "mock/tiny", "1" * 40
SIZES = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2, "vocab_size": 8}
WORDS = ["[UNK]", "a", "Ġa", "b", "Ġb"]


def save(folder, kind="bert", **more):
    """With a tokeniser like ModernBERT's, to which a word after a space is another word."""
    backend = Tokenizer(models.WordLevel({word: i for i, word in enumerate(WORDS)}, "[UNK]"))
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokeniser = transformers.PreTrainedTokenizerFast(tokenizer_object=backend, unk_token="[UNK]")
    tokeniser.save_pretrained(folder)
    config = transformers.AutoConfig.for_model(kind, **SIZES, intermediate_size=8, **more)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def point_at(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def point(address):
        files = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", files)

    return point


@pytest.fixture
def hub(tmp_path, point_at):
    """Serves the folder `model`, and yields the list of requests that it gets."""
    save(folder := tmp_path / "model")
    requests = []

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(path := self.path.partition("?")[0])
            files = {file.name: file.read_bytes() for file in folder.iterdir()}
            tree = [
                {"type": "file", "path": n, "size": len(b), "oid": ""} for n, b in files.items()
            ]
            about = {"id": NAME, "sha": COMMIT, "siblings": [{"rfilename": n} for n in files]}
            body = {
                f"/api/models/{NAME}/revision/main": json.dumps(about).encode(),
                f"/api/models/{NAME}/tree/{COMMIT}": json.dumps(tree).encode(),
                **{f"/{NAME}/resolve/{COMMIT}/{name}": data for name, data in files.items()},
            }.get(path, b"")
            self.send_response(200 if body else 404)
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", hashlib.sha1(body).hexdigest())
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body * (self.command == "GET"))

        do_HEAD = do_POST = do_GET

    with serving(Hub) as address:
        point_at(address)
        yield requests


def test_a_cached_model_loads_without_a_request_or_a_progress_bar(hub, capfd):
    first = Encoder(NAME, 1, "cpu")
    assert f"/{NAME}/resolve/{COMMIT}/model.safetensors" in hub
    hub.clear()
    capfd.readouterr()
    assert Encoder(NAME, 1, "cpu").fingerprint == first.fingerprint
    assert hub == [] and capfd.readouterr().err == ""


def test_a_model_without_safetensors_is_neither_fetched_nor_converted(hub, tmp_path):
    (tmp_path / "model/model.safetensors").rename(tmp_path / "model/pytorch_model.bin")
    with pytest.raises(posmi.PosmiError, match=r"no file named model\.safetensors"):
        Encoder(NAME, 1, "cpu")
    assert {path.rpartition("/")[2] for path in hub} == {
        *("main", COMMIT, "config.json", "tokenizer.json", "tokenizer_config.json")
    }


@pytest.mark.slow
def test_an_untrusted_hub_is_told_from_an_absent_one(point_at, tmp_path):
    with serving(BaseHTTPRequestHandler, self_signed(tmp_path)) as address:
        point_at(address)
        with pytest.raises(posmi.PosmiError, match=r"not trusted: self.signed.*SSL_CERT_FILE"):
            Encoder(NAME, 1, "cpu")
    with socket.socket() as closed, pytest.raises(posmi.PosmiError, match="needs a connection"):
        closed.bind(("127.0.0.1", 0))
        point_at(f"http://127.0.0.1:{closed.getsockname()[1]}")
        Encoder(NAME, 1, "cpu")


def test_every_word_follows_a_space_where_the_tokeniser_would_add_none(tmp_path):
    ids = dict.fromkeys([f"{kind}_token_id" for kind in ("pad", "bos", "eos", "cls", "sep")], 0)
    encoder = Encoder(save(tmp_path, "modernbert", **ids), 1, "cpu")
    assert encoder._pieces(["a", "b"]) == [[WORDS.index("Ġa")], [WORDS.index("Ġb")]]


def test_a_model_that_wants_more_than_text_is_refused_in_plain_words(tmp_path):
    with pytest.raises(posmi.PosmiError, match=r"is not a text encoder.*language unknown"):
        Encoder(save(tmp_path, "xmod", languages=["cy", "sv"]), 1, "cpu")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"model_type": "vit"}, "not a text encoder"),
        ({"model_type": "funnel"}, "not a text encoder"),
        ({"model_type": "bert", "hidden_size": "wide"}, "could not be loaded"),
        ({"model_type": "bert", "intermediate_size": 8, **SIZES, "num_hidden_layers": 9}, "lack"),
    ],
)
def test_so_is_one_of_another_kind_or_with_weights_missing(tmp_path, config, message):
    save(tmp_path)
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(posmi.PosmiError, match=message):
        Encoder(str(tmp_path), None, "cpu")
