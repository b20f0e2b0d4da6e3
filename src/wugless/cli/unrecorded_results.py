"""Results in a folder that has no record of them, as the first release of wugless left it.

To be taken for one, a file must lie beside a report of ours, be no newer than that, and have both
the name and the look of a result. A user's own `weights.csv` has the name at most.
"""

import codecs
import re
from collections.abc import Sequence
from pathlib import Path

_SLACK = 60  # seconds by which a result may follow its report, as in a copied folder
_FITS = r"fit(-(\d+|mgl(-summed|-two-stages)?|(conditional-)?schemas|harmonic-grammar|gla))?\.nc"
_PRAAT = ("learned.OTGrammar", "learned.PairDistribution")

# Each table, and runs of columns of which its header has one. Later tables are all recorded.
_HEADERS = {
    "alternations": ["p_affix,p_change"],
    "calibrate": ["coverage_50,coverage_95"],
    "cells": ["unshared_tokens,gap", "initial_gaps,final_gaps"],
    "changes": ["rare_by_map,rare_by_mean"],
    "claims": ["published,ours", "sign,runs,simulated"],
    "compare": ["elpd_diff,dse", "runs,simulated"],
    "contrasts": ["log_odds_upper,p_positive"],
    "distances": ["mean_distance,max_distance"],
    "effects": ["p_positive,ess_bulk"],
    "explanations": ["impugned,segments"],
    "gaps": ["p_gap,bayes_factor"],
    "groups": ["group,level,term,mean,lower", "group,constraint,mean,lower"],
    "histograms": ["kind,lifetime,gaps"],
    "lifetimes": ["threshold,runs,seed"],
    "palatalization": ["productivity,velar_share"],
    "paradigms": ["h0,map,mean"],
    "persistence": ["p_gap_0,p_gap_1"],
    "power": ["power,lower,upper"],
    "predictions": [
        "predicted_rate,predicted_lower",
        "input,output,probability",
        "input,output,frequency,observed",
        "use,use_lower",
        "suffix_lower,suffix_upper",
    ],
    "rates": ["rate,lower,upper"],
    "rules": ["impugned,segments"],
    "runs": ["run,constraint,weight"],
    "schemas": ["affix,types,share"],
    "sensitivity": ["prior,likelihood,verdict"],
    "simulated-trials": ["palatalized,simulated"],
    "spread": ["eligible,new_gaps"],
    "statistics": ["p,replicated,lower"],
    "subjects": ["nonvelar_suffix_lower"],
    "survival": ["generations,survival"],
    "table3": ["paper_tau"],
    "temperature": ["median,lower,upper"],
    "tests": ["all_stems,posterior"],
    "variation": ["constraint,mean,lower"],
    "weights": ["status,confounded_with", "initial,converged"],
    "words": ["use,use_lower"],
}


def unrecorded_results(files: Sequence[Path]) -> list[Path]:
    """Those of a folder's `files` that wugless wrote."""
    reports = [file for file in files if file.name == "report.html"]
    if not reports or b">Made by wugless " not in reports[0].read_bytes():
        return []
    latest = reports[0].stat().st_mtime + _SLACK
    return [file for file in files if file.stat().st_mtime <= latest and _is_result(file)]


def _is_result(file: Path) -> bool:
    if file.suffix == ".csv":
        return _is_table(file)
    if file.name == "tables.xlsx":
        return _is_workbook(file)
    if re.fullmatch(_FITS, file.name):
        return b"wugless_format" in file.read_bytes()
    return file.name in _PRAAT


def _is_table(file: Path) -> bool:
    with file.open("rb") as stream:
        header = stream.readline()
    if not header.startswith(codecs.BOM_UTF8):
        return False
    if file.stem in _HEADERS:
        return any(columns.encode() in header for columns in _HEADERS[file.stem])
    return file.stem in _studies(file.parent)


def _studies(folder: Path) -> Sequence[str]:
    """The further tables of `replicate`, if it wrote here. Their names are telling enough."""
    if not (folder / "table3.csv").exists():
        return ()
    from wugless.studies.replication.run import TABLES

    return TABLES


def _is_workbook(file: Path) -> bool:
    """Ours has a sheet for each of the tables beside it."""
    import python_calamine as calamine

    try:
        with calamine.load_workbook(str(file)) as book:
            sheets = book.sheet_names
    except calamine.CalamineError:
        return False
    tables = [table for table in file.parent.glob("*.csv") if _is_table(table)]
    return set(sheets) <= {table.stem for table in tables}
