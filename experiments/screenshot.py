"""Picture the page for the bundled sample as docs/page.png. Needs Chromium on PATH.

python -m experiments.screenshot [FILE]
"""

import shutil
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

import ilp_eci
from ilp_eci.cli.run import SAMPLE

PICTURE = Path(__file__).parents[1] / "docs" / "page.png"


def main(picture: Path) -> None:
    chromium = shutil.which("chromium") or sys.exit("Chromium is not on PATH.")
    graph = ilp_eci.load()(SAMPLE.read_text(encoding="utf-8"), id=SAMPLE.name)
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        file = Path(folder, "page.html")
        ilp_eci.write(graph, file)
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1400, "height": 800}, offline=True)
        page.goto(file.as_uri())
        page.locator(".row").first.click()  # the most confident link
        page.mouse.move(0, 0)
        shot = Image.open(BytesIO(page.screenshot()))
    picture.parent.mkdir(exist_ok=True)
    # A palette keeps the file small.
    shot.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(picture, optimize=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else PICTURE)
