"""The three questions on palatalization over generations, for each kind of learner."""

import time

import wugless as wl

Turnover = wl.simulate.Turnover
conditions = [Turnover(), Turnover(avoidance=1), Turnover(velar_loans=False)]

for name, learner in wl.learners.named_learners(constraints=None).items():
    start = time.process_time()
    history = wl.simulate.palatalization(None, learner, conditions, seed=1, jobs=1)
    print(f"\n{name}: {time.process_time() - start:.0f} CPU s")
    plain = history.query("avoidance == 0 and velar_loans and generation in (0, 12)")
    plain = plain.eval("regular = 1 - exceptions / velar_words")
    print(plain.groupby(["suffix", "generation"])[["productivity", "regular", "words"]].mean())
    claims = wl.studies.palatalization_claims(history)
    print(claims.iloc[:, 2:-2].round(3).to_string(index=False), flush=True)
