"""The neural system, with its real encoder on a few short texts. Nothing here retrains the shipped weights."""

import json
import os
import pickle
import shutil
import socket
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from conftest import ROOT, texts
from hypothesis import given
from hypothesis import strategies as st

import rankedcoref
from rankedcoref import Constraint, Entity, InputError, Resolver
from rankedcoref.course.examples import practice, results
from rankedcoref.neural._batches import Memory
from rankedcoref.neural._windows import WINDOW, _ranges
from rankedcoref.neural.ranker import Encoder, NeuralRanker
from rankedcoref.pipeline.markables import find_markables
from rankedcoref.ranking._evidence import Evidence

FERRY = "The ferry hit the pier, and then it sank. Nora saw the vessel go down, and she called Owen."
SHORT = [
    FERRY,
    "",
    "Owen sold his van.",
    "Yes",
    "Ines met Nora at noon, because Nora had lost her keys.",
    "🙂",
]


@pytest.fixture(scope="module")
def neural(encoder_folder):
    return Resolver("neural")


@pytest.fixture(scope="module")
def tiny_encoder(encoder_folder, tmp_path_factory):
    """Another encoder, with random weights and the real one's tokeniser."""
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("tiny")
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2, "num_hidden_layers": 2}
    torch.manual_seed(0)
    config = transformers.AutoConfig.from_pretrained(encoder_folder, **sizes)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    shutil.copy(encoder_folder / "tokenizer.json", folder)
    return folder


def python(code, **environment):
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, encoding="utf-8", env=os.environ | environment
    )


def test_it_links_by_meaning_and_says_why(neural):
    result = neural.resolve(FERRY)
    assert texts(result.chains) == [["The ferry", "it", "the vessel"], ["Nora", "she"]]
    assert "the language model" in result.explain("it")
    assert "of its attention from" in result.explain("it", detail=True)
    assert "The neural ranker scores this pair" in result.explain("the pier", "it")
    assert result.candidates("it")[0].mention.text == "The ferry"
    assert result.rewrite().endswith("and Nora called Owen.")
    assert [entity.gender for entity in result.entities if entity.name == "Nora"] == ["female"]


def test_constraints_and_what_the_user_knows_outrank_it(neural):
    assert neural.resolve(FERRY, must_link=[("the pier", "it")]).together("the pier", "it")
    assert not neural.resolve(FERRY, cannot_link=[("The ferry", "it")]).together("The ferry", "it")
    never = Constraint("no-vessel", -999, lambda a, b: b.head == "vessel")
    assert not rankedcoref.resolve(FERRY, neural.system.adding(never)).together("The ferry", "the vessel")
    cast = [Entity("Nora Quill", aliases=["Skip"])]
    assert neural.resolve("Nora Quill waved. Owen saw Skip.", entities=cast).together("Nora Quill", "Skip")


def test_the_users_own_mentions_keep_their_edges(neural):
    text = "The old ferry from Skye sank. It was empty."
    assert texts(neural.resolve(text).chains) == [["The old ferry from Skye", "It"]]
    assert texts(neural.resolve(text, mentions=[(4, 13), (30, 32)]).chains) == [["old ferry", "It"]]


def test_short_texts_are_read_together_with_the_same_results(neural, monkeypatch):
    alone = [neural.resolve(text) for text in SHORT]
    loaded, sizes = neural.system.scorer.encoder._loaded(), []
    run = loaded.run
    monkeypatch.setattr(loaded, "run", lambda windows: sizes.append(len(windows)) or run(windows))
    together = list(neural.resolve_many(SHORT))
    assert sizes == [3]
    assert [result.chains for result in together] == [result.chains for result in alone]
    scores = [[link.score for result in some for link in result.links] for some in (together, alone)]
    assert np.allclose(*scores, atol=0.005)


def test_one_bad_item_does_not_spoil_its_batch(neural):
    good, bad, also_good = neural.resolve_many(["Owen sold his van.", 7, FERRY], errors="yield")
    assert isinstance(bad, InputError) and good.chains and also_good.chains


def test_a_chain_runs_across_windows_without_a_rule(neural):
    text = (
        "Nora Quill bought a ferry. "
        + "Rain fell on 1,234,567 roofs. " * 70
        + "Quill said that she liked the ferry."
    )
    assert rankedcoref.resolve(text, neural.system.using(constraints=())).together("Nora Quill", "she")


@pytest.mark.parametrize(
    "text", ["x" * 5000 + " Nora said she won.", "<s> </s> <pad> Nora said she won. <mask>"]
)
def test_odd_words_are_only_text(neural, text):
    [chain] = [chain for chain in neural.resolve(text).chains if chain[-1].text == "she"]
    assert chain[0].text.endswith("Nora")


@given(st.lists(st.tuples(st.integers(1, 24), st.integers(1, 150)), max_size=12))
def test_windows_fit_and_read_each_word_once(sentences):
    sizes = np.array([size for size, count in sentences for _ in range(count)], int)
    sentence = np.array([n for n, (_, count) in enumerate(sentences) for _ in range(count)], int)
    found = list(_ranges(sizes, sentence))
    assert [word for _, own in found for word in own] == list(range(len(sizes)))
    assert all(sizes[read].sum() <= WINDOW and read.start <= own.start for read, own in found)


def test_states_are_forgotten_as_a_long_text_goes_on(tiny_encoder):
    m = find_markables(
        "Nora rowed out. She waved to Owen, and he waved. " * 700,
        options=rankedcoref.system("best").markables,
    )
    memory, held = Memory(Evidence(m, ())), []
    for passage in Encoder(folder=tiny_encoder)._window_by_window(m):
        memory.batch(passage)
        held.append(len(memory.states))
    assert max(held) < 900 and len(m) > 2500


def test_a_saved_model_opens_offline_and_from_a_folder(neural, encoder_folder, cli, tmp_path):
    copy = shutil.copytree(
        encoder_folder, tmp_path / "my encoder", copy_function=lambda a, b: os.symlink(os.path.realpath(a), b)
    )
    Resolver("neural", encoder=copy).save(tmp_path / "model.npz")
    assert b"my encoder" not in np.load(tmp_path / "model.npz")["header"].tobytes()
    (tmp_path / "a.txt").write_text(FERRY)
    nothing_cached = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    done = cli(
        "resolve", "a.txt", "--system", "model.npz", "--encoder", copy, "--to", "json", **nothing_cached
    )
    assert (
        json.loads(done.stdout)["chains"] == neural.resolve(FERRY).to_dict()["chains"] and done.stderr == ""
    )


def test_another_encoder_is_refused(neural, tiny_encoder, tmp_path):
    neural.save(tmp_path / "model.npz")
    with pytest.raises(
        InputError, match=r"not the encoder that this model was trained on\. It needs FacebookAI/roberta-base"
    ):
        Resolver.load(tmp_path / "model.npz", encoder=tiny_encoder)


def test_a_bad_folder_or_device_is_named(tiny_encoder, tmp_path):
    with pytest.raises(InputError, match=r"holds no config\.json"):
        Resolver("neural", encoder=tmp_path)
    damaged = shutil.copytree(tiny_encoder, tmp_path / "damaged")
    (damaged / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(InputError, match="not an encoder, or a damaged one"):
        Resolver("neural", encoder=damaged)
    with pytest.raises(InputError, match="cannot use the device 'abacus'"):
        Resolver("neural", encoder=tiny_encoder, device="abacus")


def test_no_network_gives_one_message(encoder_folder, cli, tmp_path):
    for name in ("a.txt", "b.txt"):
        (tmp_path / name).write_text(FERRY)
    with socket.socket() as silent:  # ours, and not listening
        silent.bind(("127.0.0.1", 0))
        nowhere = {"HF_ENDPOINT": f"http://127.0.0.1:{silent.getsockname()[1]}", "no_proxy": "127.0.0.1"}
        done = cli(
            "resolve",
            "a.txt",
            "b.txt",
            "--system",
            "neural",
            status=2,
            HF_HUB_CACHE=str(tmp_path / "empty"),
            **nowhere,
        )
    [message] = done.stderr.splitlines()
    assert "could not be downloaded" in message and "--encoder FOLDER" in message


def test_without_the_extra_one_message_says_what_to_install():
    hidden = "import sys; sys.modules['torch'] = None; from rankedcoref.cli.main import main; "
    done = python(
        hidden + f"sys.exit(main(['resolve', {str(ROOT / 'examples/news.txt')!r}, '--system', 'neural']))"
    )
    [message] = done.stderr.splitlines()
    assert done.returncode == 2 and 'pip install ".[neural]"' in message


def test_nothing_else_imports_the_extra():
    done = python(
        "import sys, rankedcoref, rankedcoref.cli.batch; rankedcoref.resolve('Ann said she won.').to_html(); "
        "rankedcoref.system('neural'); rankedcoref.compare; "
        "print(*{'torch', 'transformers', 'huggingface_hub'} & set(sys.modules))"
    )
    assert (done.returncode, done.stdout.strip()) == (0, "")


def test_a_result_pickles_without_pytorch_in_it(neural):
    mine = neural.system.using(scorer=replace(neural.system.scorer, threshold=0.5))
    result = rankedcoref.resolve(FERRY, mine)
    pickled = pickle.dumps(result)
    assert b"torch" not in pickled and pickle.loads(pickled).explain("it") == result.explain("it")


def test_training_caches_the_encoders_output_and_learns(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("RANKEDCOREF_CACHE", str(tmp_path / "cache"))
    edges = rankedcoref.system("neural").scorer._edges  # of another encoder, so fit must drop them
    scorer = NeuralRanker(encoder=Encoder("tiny", folder=tiny_encoder), members=2, _edges=edges)
    untrained, train, dev = (
        Resolver(rankedcoref.system("best").using(scorer=scorer, constraints=())),
        practice("train")[:8],
        practice("dev"),
    )
    with pytest.raises(InputError, match="Call fit"):
        untrained.resolve(FERRY)
    trained = untrained.fit(train)
    assert rankedcoref.score(dev, trained.resolve_many(dev), match="head")["muc"].f1 > 60

    trained.save(tmp_path / "model.npz")
    again = Resolver.load(tmp_path / "model.npz", encoder=tiny_encoder)
    assert again.resolve(dev[0]).links == trained.resolve(dev[0]).links

    monkeypatch.setattr(scorer.encoder._loaded(), "run", None)  # it must not be asked again
    untrained.fit(train).save(tmp_path / "second.npz")
    assert (tmp_path / "second.npz").read_bytes() == (tmp_path / "model.npz").read_bytes()


def test_the_readme_has_the_stored_figures():
    readme = (ROOT / "README.md").read_text("utf-8")
    f1 = (
        results("neural", corpus="ontogum", split="test", setting="given words", genre="all")
        .set_index("match")
        .f1
    )
    [gap] = results("neural_gap", split="development").itertuples()
    assert f"{f1['head']:.1f} by head, {f1['exact']:.1f} exact" in readme
    assert f"{gap.overall:.1f} F1; feminine-to-masculine ratio {gap.ratio:.2f}" in readme


def test_the_stored_figures_are_those_of_the_shipped_model(neural, corpus):
    """Scoring a corpus takes minutes, so one short genre of the test documents stands for it."""
    [stored] = results("neural", corpus="ontogum", split="test", genre="news", match="head").f1
    keys = [key for key in corpus("ontogum", "test") if key.genre == "news"]
    found = rankedcoref.score(keys, neural.resolve_many(keys), match="head", singletons="drop")
    assert found["conll"].f1 == pytest.approx(stored, abs=1)


def test_the_library_for_amd_processors_gives_the_same_states(encoder_folder, monkeypatch):
    import torch

    from rankedcoref.neural._loading import Loaded

    def encoder_on(processor):
        monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: processor, raising=False)
        return Loaded(encoder_folder, 2, "cpu")

    def is_hooked(encoder):
        return any(layer._forward_pre_hooks for layer in encoder.model.modules())

    intel, amd = encoder_on({"sse4a": False}), encoder_on({"sse4a": True})
    assert not is_hooked(intel) and is_hooked(amd) == torch.backends.mkl.is_available()
    windows = intel.split([FERRY, "Owen sold his van."])
    for one, other in zip(intel.run(windows), amd.run(windows), strict=True):
        assert torch.allclose(one.top, other.top, atol=1e-4)
