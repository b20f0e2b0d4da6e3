import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit, logit

import wugless as wl


@pytest.fixture(scope="module")
def small():
    """The simulated velar nouns, and a few others."""
    table = wl.data.load("simulated-loans").table()
    return table[table["word_class"] == "noun"].groupby("final").head(80)


@pytest.fixture(scope="module")
def fit(small):
    return wl.fit(wl.models.Loans(), small, seed=1)


def test_the_sheet_spells_the_competing_forms():
    forms = wl.data.loan_forms(["Лок", "флэг", "патч", "контроль"]).groupby("stem")["form"]
    assert " ".join(forms.get_group("лок")) == (
        "локить лочить локать локовать локировать локик лочик локек лочек локок лочок"
    )
    assert {"флэжить", "флэгик"} < set(forms.get_group("флэг"))
    assert "патчевать" in set(forms.get_group("патч"))
    assert {"контролить", "контролять"} < set(forms.get_group("контроль"))
    with pytest.raises(wl.InputError, match="ends in a consonant"):
        wl.data.loan_forms(["кино"])


def test_a_final_consonant_may_have_several_letters():
    finals = {"blog": "g", "flesh": "sh", "duch": "ch", "matʃ": "tʃ", "bankʲ": "kʲ", "kot͡s": "t͡s"}
    finals["klik-"] = "k"
    table = pd.DataFrame({"stem": list(finals), "suffix": "i", "palatalized": "no", "count": 9})
    words = wl.data.read_loans(table).words
    assert dict(zip(words["stem"], words["final"], strict=True)) == finals


def test_absent_rows_are_not_found_and_empty_counts_unknown():
    rows = [("лок", "-ик", "yes", 9), ("лок", "ok", "no", None), ("спам", "ik", "no", 3)]
    table = pd.DataFrame(rows, columns=["stem", "suffix", "palatalized", "count"])
    loans = wl.data.read_loans(table, floor=5)
    words = loans.words.set_index(["stem", "suffix"])
    assert words.loc[("лок", "ik"), ["plain", "palatalized"]].tolist() == [0, 9]
    assert np.isnan(words.loc[("лок", "ok"), "plain"])
    assert "3 under their floor; 1 with no count" in str(loans) and loans.unlisted == 2
    with pytest.raises(wl.InputError, match="earlier row"):
        wl.data.read_loans(pd.concat([table, table]))


def test_never_failing_gives_a_finite_interval(fit):
    assert fit.diagnosis.ok
    assert fit.data.words.query("suffix == 'ok' and alternates")["plain"].sum() == 0
    rates = fit.table("rates").query("measure == 'failure' and by == 'all'").set_index("suffix")
    assert 0 < rates.loc["ok", "lower"] < rates.loc["ok", "upper"] < 0.05 < rates.loc["ik", "lower"]


def test_the_papers_tests_use_its_cut_and_the_model_every_stem(fit):
    words = fit.data.words.query("suffix == 'ik' and alternates")
    kept = words.query("plain + palatalized > 10").eval("rate = plain / (plain + palatalized)")
    g, k = (kept.loc[kept["final"] == final, "rate"] for final in "gk")
    row = fit.table("tests").set_index("comparison").filter(like="failure before -ik: ", axis=0)
    assert row["p"].item() == pytest.approx(stats.mannwhitneyu(g, k).pvalue)
    assert sum(map(int, row["all_stems"].item().split(" and "))) == len(words) > len(kept)
    assert row["simulated"].item()


def test_a_fit_reopens_and_predicts_new_stems(fit, tmp_path):
    fit.save(tmp_path / "fit.nc")
    again = wl.load(tmp_path / "fit.nc")
    new = again.predict(wl.data.loan_forms(["мвук", "мвуг"], ["noun"])).query("suffix == 'ik'")
    assert new["failure"].is_monotonic_increasing  # g was simulated to fail more
    rates = again.latent(5)
    np.testing.assert_allclose(rates["suffix_rate"].sum("suffix"), 1)


def test_the_temperature_comes_back_and_censoring_is_not_zero():
    rng, size = np.random.default_rng(5), 150
    prediction = rng.uniform(0.15, 0.85, size).round(4)
    rate = expit(1.5 + logit(prediction) / 0.45 + rng.normal(0, 0.5, size))
    tokens = rng.lognormal(5.5, 0.7, size)
    counts = rng.poisson(np.r_[tokens * (1 - rate), tokens * rate])
    table = pd.DataFrame({"stem": [f"w{n}k" for n in range(size)] * 2, "suffix": "i"}).assign(
        palatalized=np.repeat([False, True], size),
        count=counts * (counts >= 40),
        prediction=np.tile(prediction, 2),
    )
    slopes = {}
    for floor in (40, 1):
        loans = wl.data.read_loans(table, floor=floor)
        fit = wl.fit(wl.models.Loans(prediction=True), loans, seed=1)
        slopes[floor] = fit.table().set_index("term").loc["palatalization: logit(prediction)"]
        if floor == 40:
            assert fit.table("temperature")["median"][0] == pytest.approx(0.45, rel=0.2)
            assert "sd_word_palatalization" not in set(fit.table()["term"])
    assert abs(slopes[40]["mean"] - 1 / 0.45) < 3.5 * slopes[40]["sd"]
    assert slopes[1]["lower"] > 1 / 0.45


def test_a_learner_supplies_predictions(small):
    loans = wl.learners.with_predictions(wl.data.read_loans(small), wl.learners.MGL())
    means = loans.words[loans.words["alternates"]].groupby("suffix")["prediction"].mean()
    assert means["ek"] > means["ik"]


def test_the_sheet_goes_from_forms_to_loans(cli, tmp_path):
    (tmp_path / "stems.txt").write_text("лок\nдиг\nдринк\nтвик\nбаг\nспам\nчат\n", encoding="utf-8")
    assert cli("data", "forms", "stems.txt", "--word-class", "verb").status == 0
    empty = cli("loans", "forms.csv")
    assert empty.status == 2 and "Fill in" in empty.err
    sheet = pd.read_csv("forms.csv")
    counts = np.random.default_rng(0).lognormal(3, 1, len(sheet)).round()
    sheet.assign(count=counts).to_csv("filled.csv", index=False)
    result = cli("loans", "filled.csv", "--out", "out", "--seed", 1)
    assert result.status == 0 and "fails before -i" in result.out
    assert "simulated" not in pd.read_csv("out/effects.csv")
