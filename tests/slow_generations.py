"""The paper's model token by token, with none of the simulator's code."""

import random

import numpy as np


def grammar(heard, similarity, learning):
    """Each known lexeme's paradigm."""
    known, paradigms = [c for c in range(len(heard)) if heard[c].any()], {}
    for c in known:
        others = [other for other in known if other != c]
        sample = random.sample(others, min(learning.kappa, len(others)))
        weights = [1 if learning.analogy == "random" else similarity[c][other] for other in sample]
        divisor = len(sample) if learning.analogy == "unnormalised" else sum(weights)
        if not divisor:
            weights, divisor = [1] * len(sample), len(sample)
        shares = [w * heard[o] / heard[o].sum() for w, o in zip(weights, sample, strict=True)]
        h0 = sum(shares) / divisor if sample else np.full(len(heard[c]), 1 / len(heard[c]))
        alpha = heard[c] + learning.beta * h0 + (learning.centre == "mode")
        if learning.learner == "sample":
            paradigms[c] = [random.gammavariate(a, 1) if a else 0 for a in alpha]
        elif learning.learner == "mean":
            paradigms[c] = alpha
        else:
            paradigms[c] = np.maximum(alpha - 1, 0) if alpha.max() > 1 else alpha == alpha.max()
    return paradigms


def speak(heard, similarity, learning, tokens):
    paradigms, spoken = grammar(heard, similarity, learning), np.zeros_like(heard)
    for c in random.choices(range(len(heard)), heard.sum(axis=1), k=tokens):
        spoken[c, random.choices(range(heard.shape[1]), 1.0 * np.array(paradigms[c]))[0]] += 1
    return spoken


def run(corpus, similarity, learning, community):
    """The adults' pooled output in the last generation."""
    agents, children = range(community.agents), []
    for _ in agents:
        tokens = random.choices(range(corpus.size), corpus.ravel(), k=community.seed_tokens)
        children.append(np.bincount(tokens, minlength=corpus.size).reshape(corpus.shape))
    for _ in range(community.generations):
        outputs = [speak(heard, similarity, learning, community.tokens) for heard in children]
        adults = [[a for a in agents if random.random() < community.p] for _ in agents]
        children = [sum(outputs[a] for a in own or [random.choice(agents)]) for own in adults]
    return sum(outputs)
