for (const listing of document.querySelectorAll(".listing")) {
  const rows = JSON.parse(listing.querySelector("script").textContent);
  const headers = [...listing.querySelectorAll("th")];
  const [search, more, status] = ["input", ".more", "output"].map((s) => listing.querySelector(s));
  const page = Number(listing.dataset.page);
  const collator = new Intl.Collator();
  const number = (text) => Number(text.replace("inf", "Infinity"));
  let shown = page;

  function draw() {
    const wanted = search ? search.value.trim().normalize().toLowerCase() : "";
    const found = rows.filter((row) => row.some((entry) => entry.toLowerCase().includes(wanted)));
    const body = listing.querySelector("tbody");
    body.replaceChildren();
    for (const row of found.slice(0, shown)) {
      const line = body.insertRow();
      row.forEach((entry, k) =>
        Object.assign(line.insertCell(), { textContent: entry, className: headers[k].className }));
    }
    if (search) {
      status.textContent = `${Math.min(shown, found.length)} of ${found.length} rows`;
      more.hidden = shown >= found.length;
    }
  }

  headers.forEach((header, k) => header.addEventListener("click", () => {
    const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const compare = header.className ? (a, b) => number(a) - number(b) || 0 : collator.compare;
    // Empty entries go last either way.
    rows.sort((a, b) => (a[k] === "") - (b[k] === "") || sign * compare(a[k], b[k]));
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    draw();
  }));
  search?.addEventListener("input", () => { shown = page; draw(); });
  more?.addEventListener("click", () => { shown *= 4; draw(); });
}
