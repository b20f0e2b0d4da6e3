"""The paper's arguments, as far as they hold; docs/palatalization-arguments.md has the rest."""

import pytest

import wugless as wl
from wugless.studies.kapatsinski2010.artificial_grammars import LEARNERS


def test_failure_is_ordered_by_suffix():
    failure = wl.studies.failure_by_suffix().set_index(["learner", "affix"])["failure"]["MGL"]
    assert failure["-ek"] < failure["-ok"] < failure["-i"] < failure["-ik"]


def test_k_palatalizes_more_than_g_in_every_context():
    table = wl.studies.impugnment_effect().pivot_table(
        "failure", ["impugnment", "penultimate"], "final"
    )
    assert len(table) == 6
    assert (table["k"] < table["g"]).all()
    by_final = wl.studies.failure_by_final().set_index(["affix", "final"])["failure"]
    assert by_final["-i", "k"] < by_final["-i", "g"]


def test_only_one_stage_tells_back_from_front_vowels():
    table = wl.studies.failure_by_penultimate().pivot_table("failure", "learner", "penultimate")
    effect = table["front vowel"] - table["back vowel"]
    assert effect["MGL, one stage"] > 0.05 > 0.01 > abs(effect["MGL, two stages"])
    assert wl.studies.schema_counts().set_index("penultimate")["share"].idxmax() == "back vowel"


def test_velars_avoid_i_only_with_the_backward_pairs():
    table = wl.studies.backward_pairs_effect().pivot_table(
        "i_in_lexicon", "backward_pairs", "velar"
    )
    assert (table[True] < table[False]).to_dict() == {False: False, True: True}


def test_phonetic_outputs_change_little():
    table = wl.studies.failure_by_settings().query("choice == 'best' and temperature == 1")
    wide = table.pivot_table("failure", ["confidence", "impugnment"], "phonetic")
    assert 0 < abs(wide[True] - wide[False]).max() < 0.02


def test_the_error_sample_is_from_the_lexicons():
    from wugless.data.catalogue import EMBEDDED
    from wugless.data.tables.table import read_table

    sample = read_table(EMBEDDED / "russian-lexicon-sample.csv").frame
    for name, rows in sample.groupby("lexicon"):
        assert set(rows["word"]) <= set(wl.data.load(name).columns["word"])
    assert wl.studies.lexicon_errors().groupby("lexicon")["share"].sum().tolist() == pytest.approx(
        [1, 1]
    )


def test_rules_and_schemas_palatalize_less_in_language_2():
    learners = {name: learner for name, learner in LEARNERS.items() if "GLA" not in name}
    table = wl.studies.learners_on_languages(learners, runs=3).query("measure == 'palatalization'")
    assert (table["difference"] > 0.05).all()


def test_the_untested_predictions_for_rules_and_schemas():
    added = (
        wl.studies.adding_affricates(runs=2).groupby("learner")["language_2"].agg(["first", "last"])
    )
    change = added["last"] - added["first"]
    assert change["MGL"] < -0.05 < 0.05 < change["schemas"]
    removed = wl.studies.removing_a(runs=2).query("variant == 'without -a'").set_index("learner")
    assert (removed.loc[["MGL", "schemas"], "difference"] > 0.1).all()


def test_table_4_reproduces_and_tables_2_and_3_are_within_the_spread():
    table = wl.studies.printed_tables(runs=20)
    assert (abs(table["printed"] - table["mean"]) < 7 * table["sd"]).all()
    fourth = table[table["table"] == 4]
    assert fourth["mean"].tolist() == pytest.approx(fourth["printed"].tolist(), abs=1.5)


def test_high_faithfulness_protects_labials_and_coronals():
    safe = wl.studies.faithfulness_effect(runs=15).groupby("faithfulness")["runs_safe"].mean()
    assert safe[100] < 0.6
    assert safe[200] == 1


def test_specific_constraints_shrink_the_language_difference():
    table = wl.studies.constraint_generality(runs=10).query("settings == 'noise 10'")
    general, specific = table["difference"]
    assert general > specific


def test_a_second_stage_cannot_see_the_context():
    table = wl.studies.context_in_stages(runs=60).set_index("stages")
    assert table.loc[1, "difference"] > 0
    assert abs(table.loc[2, "difference"]) < 4 * table.loc[2, "se"]
