"""Rebuild the embedded table of IPA features from an installed panphon.

    pip install --no-deps panphon==0.22.2
    python scripts/rebuild_ipa_table.py

The table is panphon's own file, compressed and otherwise unchanged. Without its dependencies,
panphon installs with no compiler. After taking another version, name it in embedded/CREDITS.md.
"""

import gzip
from importlib.metadata import distribution
from pathlib import Path

EMBEDDED = Path(__file__).parents[1] / "src/wugless/data/embedded"

panphon = distribution("panphon")
table = Path(panphon.locate_file("panphon/data/ipa_all.csv")).read_bytes()
(EMBEDDED / "panphon-ipa.csv.gz").write_bytes(gzip.compress(table, mtime=0))
(EMBEDDED / "panphon-LICENSE.txt").write_text(panphon.read_text("LICENSE.txt"), encoding="utf-8")
print(f"Copied the table and the licence of panphon {panphon.version} to {EMBEDDED}.")
