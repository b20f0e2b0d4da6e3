import json
import os
import re
import shutil
import subprocess
from urllib.parse import unquote

import pandas as pd
import pytest

from wugless.page.document import Listing, Report, Section

HOSTILE = "</script><script>document.title='run'</script>"
DRIVER = """<script>
const column = () => [...document.querySelectorAll("td:first-child")].map((td) => td.textContent);
const seen = {title: document.title};
document.querySelectorAll("th")[1].click();
seen.ascending = column();
document.querySelectorAll("th")[1].click();
seen.descending = column();
const search = document.querySelector("input");
search.value = "ПОБЕД";
search.dispatchEvent(new Event("input"));
seen.found = column();
document.body.textContent = "SEEN" + encodeURIComponent(JSON.stringify(seen)) + "SEEN";
</script>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_the_table_sorts_searches_and_keeps_text_as_text_in_a_browser(tmp_path):
    words = [*(f"w{i}" for i in range(40)), "победить", HOSTILE, "tʃ"]
    frame = pd.DataFrame({"lexeme": words, "p": [*range(1, 41), 2e-9, 3e12, None]})
    page = Report("title", [HOSTILE], [Section("Table", [Listing(frame, HOSTILE)])]).html()
    assert not re.search(r'(src|href)="(?!#|data:)', page)
    (tmp_path / "page.html").write_text(page + DRIVER, encoding="utf-8")
    flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "dump-dom", "disable-sync"]
    flags += ["disable-background-networking", "disable-component-update"]
    flags += [f"user-data-dir={tmp_path / 'profile'}"]
    flags += ["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = ["chromium", *(f"--{flag}" for flag in flags), (tmp_path / "page.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    seen = json.loads(unquote(dom.split("SEEN")[1]))
    assert seen["title"] == "title"
    assert seen["ascending"][:12] == ["победить", *words[:11]]
    assert seen["descending"][:2] == [HOSTILE, "w39"]
    assert seen["found"] == ["победить"]
