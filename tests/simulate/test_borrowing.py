from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import wugless as wl
from wugless.studies.kapatsinski2010 import palatalization_change as change

Turnover = wl.simulate.Turnover
LANGUAGE = wl.data.artificial_language(2, velars=60, others=60, tests=30)


class FixedGrammar(wl.learners.Grammar):
    """Whatever it is taught: -i on 80% of stems, and then a velar changes 75% of the time."""

    def support(self, words):
        return [
            {(*w, "a"): 0.2, (*w, "i"): 0.2, (*w[:-1], "tʃ", "i"): 0.6}
            if w[-1] in "kg"
            else {(*w, "a"): 0.2, (*w, "i"): 0.8}
            for w in words
        ]


@dataclass(frozen=True)
class Fixed:
    def learn(self, pairs, *, seed=None):
        return FixedGrammar(pairs, 1)


def run(*conditions, learner=None, lexicon=LANGUAGE, **options):
    options = {"runs": 3, "seed": 1, "jobs": 1} | options
    return wl.simulate.palatalization(lexicon, learner or Fixed(), conditions, **options)


def test_known_words_are_retrieved_whole():
    history = run(Turnover(generations=3, loans=0, tokens=1e4))
    assert history["productivity"].values == pytest.approx(0.75)
    assert (history[["velar_words", "exceptions", "other_words", "words"]] == [60, 0, 45, 120]).all(
        axis=None
    )


def test_loans_enter_at_the_grammars_rates():
    last = run(Turnover(generations=2, loans=1, tokens=1e4), runs=12).query("generation == 2").sum()
    borrowed = last["velar_words"] - 12 * 60
    assert borrowed > 300
    assert last["exceptions"] / borrowed == pytest.approx(0.25, abs=4 * 0.43 / borrowed**0.5)


def test_rare_words_are_forgotten_as_often_as_they_go_unheard():
    words = run(Turnover(generations=1, loans=0, tokens=2), runs=40).query("generation == 1")[
        "words"
    ]
    zipf = 1 / np.arange(1, 121)
    expected = (1 - (1 - zipf / zipf.sum()) ** 240).sum()
    assert words.mean() == pytest.approx(expected, abs=4 * words.sem())


def test_avoidance_takes_from_the_suffix_and_leaves_productivity():
    first = run(Turnover(generations=1, avoidance=1), runs=1).iloc[0]
    assert first["velar_share"] == pytest.approx(0.6 / 0.8)
    assert first[["productivity", "other_share"]].tolist() == pytest.approx([0.75, 0.8])


def test_runs_resume_and_do_not_depend_on_their_number(tmp_path):
    turnover = Turnover(generations=2)
    two = run(turnover, runs=2, checkpoint=tmp_path)
    three = run(turnover, checkpoint=tmp_path)
    pd.testing.assert_frame_equal(three.query("run < 2"), two)
    pd.testing.assert_frame_equal(three, run(turnover))


def test_contrasts_are_paired_by_run():
    plain = Turnover(generations=3, loans=0.3)
    conditions = plain, replace(plain, avoidance=1), replace(plain, velar_loans=False)
    history = run(*conditions, learner=wl.learners.Schemas(), runs=6)
    assert history.query("not velar_loans")["exceptions"].eq(0).all()
    claims = wl.studies.palatalization_claims(history).set_index("quantity")
    last = history.query("generation == 3 and velar_loans").groupby("avoidance")["productivity"]
    assert claims.loc[change.FEEDBACK, "mean"] == pytest.approx(last.mean().diff().iloc[1])
    # Schemas count tʃi against Ci, and these loans add only to Ci.
    assert claims.loc[change.CONTROL, "sign"] == "−"


def rates(values, **coords):
    shape = [len(values), *map(len, coords.values())]
    changed = np.broadcast_to(np.reshape(values, (-1, 1, 1)), shape)
    dims = ("sample", *coords)
    arrays = {"suffix_rate": (dims, np.ones(shape)), "palatalization_rate": (dims, changed)}
    return xr.Dataset(arrays, coords)


def test_a_loans_fit_gives_each_run_its_first_speakers():
    start = rates([1.0, 0.0], stem=["блог", "твик", "чат"], suffix=["i", "ok"])
    start = start.where(start["suffix"] == "i")
    history = run(Turnover(generations=1, tokens=1e4), lexicon=None, start=start)
    first, second = history.query("generation == 0"), history.query("generation == 1")
    assert set(history["lexicon"]) == {"russian-denominal-verbs"}
    assert first["productivity"].tolist() == [1, 0, 1]
    assert second["exceptions"].tolist() == [0, 2, 0]
    lags = wl.studies.palatalization_claims(history)["mean"]
    assert len(lags) == 2 and lags.nunique() == 1  # generation 1 is both the first and the last


def test_an_experiments_fit_starts_each_of_its_languages():
    start = rates([0.3], language=["1", "2"], final=["k", "g", "p"])
    history = run(Turnover(generations=1), lexicon=None, start=start, runs=1).query(
        "generation == 0"
    )
    assert history["lexicon"].tolist() == ["1", "2"]
    assert history["other_words"].tolist() == [8, 24]
    assert history["productivity"].values == pytest.approx(0.3)
    with pytest.raises(wl.InputError, match="loans or wugless experiment"):
        run(Turnover(), start=xr.Dataset())


def test_the_command_follows_the_four_russian_suffixes(cli):
    options = ["--generations", 1, "--runs", 1, "--learner", "schemas", "--jobs", 1]
    done = cli("simulate", "palatalization", *options, "--out", "out")
    assert done.status == 0 and "SIMULATED" in done.err
    history = pd.read_csv("out/palatalization.csv")
    assert set(history["suffix"]) == {"i", "ik", "ek", "ok"}
    assert history.query("generation == 0")["exceptions"].eq(0).all()
    assert pd.read_csv("out/claims.csv")["question"].nunique() == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--avoidance", 2], "avoidance must be from 0 to 1"),
        (["--runs", 0], "runs must be"),
        (["--temperature", 0], "temperature"),
        (["--fit", "none.nc"], "no such file"),
        (["plain.csv"], "no suffix before which"),
        (["changing.csv"], "--test"),
    ],
)
def test_bad_input_is_refused(cli, tmp_path, arguments, cause):
    (tmp_path / "plain.csv").write_text("input,output\nbik,biki\nbit,biti\n")
    (tmp_path / "changing.csv").write_text("input,output\nbik,bitʃi\nbit,biti\n", encoding="utf-8")
    done = cli("simulate", "palatalization", *arguments)
    assert done.status == 2
    assert cause in done.err
