"""Measure speed, start-up and scale on one core, for nbs/results/: `python tools/bench.py [PART...]`."""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")

import json
import platform
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache
from itertools import cycle, islice
from pathlib import Path

import rankedcoref

QUICK = ("best", "thesis", "soon", "ranked", "ng-cardie")
SYSTEMS = ("best", "thesis")  # for the measures of scale
SHAPES = {
    "one name 5,000 times": "Nora Quill sailed. " * 5_000,
    "only pronouns": "he she it they him her them his. " * 12_500,
    "no full stop": "the tide rose and Nora said she saw it " * 11_112,
    "an unclosed quotation": '"' + "I told Owen that my boat was his now. " * 11_112,
    "one huge token": "a" * 1_000_000,
}


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


@cache
def book(words: int) -> str:
    """LitBank's novel openings run together as one document, and begun again if they run out."""
    openings = [word for key in rankedcoref.corpora.load("litbank", "train") for word in key.words]
    return " ".join(islice(cycle(openings), words))


def child(task: str, system: str) -> None:
    """One measurement in a fresh process, so that no cache is warm and the memory peak is its own."""
    texts = json.load(sys.stdin)
    if system == "spaCy":
        import spacy

        nlp = spacy.load("en_core_web_sm")
        nlp("Warm up.")
        seconds = cpu_seconds(lambda: list(nlp.pipe(texts)))
    else:
        resolver = rankedcoref.Resolver(system)
        resolver.resolve("Ann said she would warm up.")
        seconds = cpu_seconds(lambda: [result.chains for result in resolver.resolve_many(texts)])
    status = Path("/proc/self/status")  # Linux's getrusage would count the parent's memory too
    if status.exists():
        peak = int(status.read_text().split("VmHWM:")[1].split()[0]) / 2**10
    else:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(json.dumps([task, system, round(seconds, 2), round(peak)]))


def measure(task: str, system: str, texts: list[str]) -> list:
    run = subprocess.run(
        [sys.executable, __file__, "child", task, system],
        input=json.dumps(texts),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    print(run.stdout, end="", file=sys.stderr)
    return json.loads(run.stdout)


def fastest(trials: list[tuple[str, str, list[str]]], runs: int = 3) -> list[list]:
    """The best of several runs, taken in turns so that a busy moment does not fall on one system."""
    rounds = [[measure(*trial) for trial in trials] for _ in range(runs)]
    return [min(times) for times in zip(*rounds, strict=True)]


def wall_seconds(*arguments: str) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return round(sorted(times)[1], 2)


def speed() -> list:
    rankedcoref.resolve("spaCy's model must be installed.", "neural", pipeline="spacy")
    keys = rankedcoref.corpora.load("gum", "test")
    texts, words = [key.text for key in keys], sum(len(key.tokens) for key in keys)
    timed = fastest([("speed", name, texts) for name in ("spaCy", *QUICK)], runs=7)
    timed += fastest([("speed", "neural", texts)], runs=2)
    rate = {name: words / seconds for _, name, seconds, _ in timed}
    start = {
        name: wall_seconds("-m", "rankedcoref", "resolve", "examples/news.txt", "--system", name)
        for name in (*QUICK, "neural")
    }
    start["spaCy"] = wall_seconds("-c", "import spacy; spacy.load('en_core_web_sm')")
    return [
        (name, float(f"{rate[name]:.3g}"), round(rate[name] / rate["spaCy"], 1), start[name]) for name in rate
    ]


def scale() -> list:
    rows = fastest(
        [(f"{n:,} words of novels", name, [book(n)]) for name in SYSTEMS for n in (10_000, 100_000)]
    )
    once = {"1,000,000 words of novels": book(1_000_000), **SHAPES}
    return rows + [measure(task, name, [text]) for task, text in once.items() for name in SYSTEMS]


def neural_scale() -> list:
    return [measure(f"{n:,} words of novels", "neural", [book(n)]) for n in (10_000, 100_000)]


def machine() -> list:
    described = Path("/proc/cpuinfo").read_text() if Path("/proc/cpuinfo").exists() else ""
    names = [line.split(":")[1].strip() for line in described.splitlines() if line.startswith("model name")]
    return [([*names, platform.processor()][0], platform.system(), platform.python_version())]


PARTS = {
    "speed": (speed, ["system", "words per CPU second", "times spaCy", "seconds to start"]),
    "scale": (scale, ["text", "system", "CPU seconds", "peak MB"]),
    "neural_scale": (neural_scale, ["text", "system", "CPU seconds", "peak MB"]),
    "machine": (machine, ["processor", "system", "python"]),
}


def main(names: list[str]) -> None:
    import pandas as pd

    for name in names or PARTS:
        rows, columns = PARTS[name]
        table = pd.DataFrame(rows(), columns=columns)
        table.to_csv(f"nbs/results/{name}.csv", index=False, float_format="%g", lineterminator="\n")
        print(table.to_string(index=False), end="\n\n")


if __name__ == "__main__":
    try:
        child(*sys.argv[2:]) if sys.argv[1:2] == ["child"] else main(sys.argv[1:])
    except rankedcoref.InputError as error:
        sys.exit(str(error))
