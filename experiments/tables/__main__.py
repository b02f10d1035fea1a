from experiments.tables import PAGES, refreshed

for page in PAGES:
    page.write_text(refreshed(page), encoding="utf-8")
