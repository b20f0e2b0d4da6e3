"""Time and memory of the Minimal Generalization Learner. English needs WUGLESS_REFERENCE."""

import os
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
from measure import command

import wugless as wl

JAVA_SECONDS = 39  # the original program on the English verbs; a stated baseline, not rerun here
PUBLISHED = ("--confidence", ".55", "--impugn", ".95")


def enlarged(pairs: wl.data.Pairs, times: int) -> wl.data.Pairs:
    """Generated words: each real pair's start is redrawn from the lexicon's segment trigrams.

    The last two segments and the change stay, so that the new words give new contexts.
    """
    rng, before = np.random.default_rng(1), defaultdict(list)
    for word in pairs.inputs:
        for i in range(len(word) - 1):
            before[word[i : i + 2]].append(word[i - 1] if i else None)
    words = dict(zip(pairs.inputs, pairs.outputs, strict=True))
    models = [(i, o) for i, o in words.items() if len(i) > 2 and i[:-2] == o[: len(i) - 2]]
    while len(words) < times * len(pairs):
        source, product = models[rng.integers(len(models))]
        word = source[-2:]
        while segment := (options := before[word[:2]])[rng.integers(len(options))]:
            word = (segment, *word)
        if len(word) < 16:
            words.setdefault(word, word[:-2] + product[len(source) - 2 :])
    return pairs.with_words(words, words.values())


def artificial() -> None:
    languages = [wl.data.artificial_language(1 + seed % 2, seed=seed) for seed in range(500)]
    for learner in (wl.learners.MGL(), wl.learners.MGL(impugn=0.75), wl.learners.Schemas()):
        start = time.process_time()
        grammars = [learner.learn(pairs) for pairs in languages]
        learned = time.process_time()
        for grammar in grammars:
            grammar.distributions(grammar.pairs.tests)
        learn, predict = (
            1000 * t / len(languages) for t in (learned - start, time.process_time() - learned)
        )
        name = type(learner).__name__ + " with impugnment" * bool(getattr(learner, "impugn", None))
        print(f"{name}, 62 pairs: {learn:.2f} ms to learn, {predict:.2f} ms to predict 48 words")
        del grammars


def main() -> None:
    wl.learners.MGL().learn(wl.data.artificial_language())  # imports
    artificial()
    command("learn mgl, Russian", "learn", "mgl", "russian-denominal-verbs", "--impugn", ".75")
    if "WUGLESS_REFERENCE" not in os.environ:
        return
    english = Path(os.environ["WUGLESS_REFERENCE"], "mgl", "english.in").resolve()
    command("learn mgl, English", "learn", "mgl", english, *PUBLISHED)
    learner = wl.learners.MGL(confidence=0.55, impugn=0.95)
    with tempfile.TemporaryDirectory() as scratch:
        for times in (1, 3, 10):
            pairs = wl.data.read_pairs(english)
            pairs = enlarged(pairs, times) if times > 1 else pairs
            start = time.process_time()
            grammar = learner.learn(pairs)
            seconds = time.process_time() - start
            ratio = f" ({JAVA_SECONDS / seconds:.0f}× the Java program)" * (times == 1)
            print(
                f"{len(pairs):,} pairs: {len(grammar.rules()):,} rules, {seconds:.2f} CPU s{ratio}"
            )
            if times > 1:
                file, tests = Path(scratch, f"generated-{times}x.csv"), Path(scratch, "tests.csv")
                pairs.frame()[["input", "output"]].to_csv(file, index=False)
                pd.DataFrame({"input": pairs.tests}).to_csv(tests, index=False)
                features = english.with_suffix(".fea")
                given = (file, "--features", features, "--test", tests)
                command(f"learn mgl, {times} times the words", "learn", "mgl", *given, *PUBLISHED)


if __name__ == "__main__":
    main()
