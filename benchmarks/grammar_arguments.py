"""Print the tables behind docs/palatalization-arguments.md, with the CPU time of each."""

import time

import wugless as wl

STUDIES = """lexicon_errors failure_by_suffix failure_by_final failure_by_penultimate
impugnment_effect backward_pairs_effect failure_by_settings schema_counts printed_tables
faithfulness_effect constraint_generality context_in_stages learners_on_languages
adding_affricates removing_a"""

for name in STUDIES.split():
    start = time.process_time()
    table = getattr(wl.studies, name)()
    print(f"\n{name} ({time.process_time() - start:.1f} s)")
    print(table.to_string(index=False, float_format="{:.3f}".format), flush=True)
