"""Reading and using the pages that lingrade writes."""

import html
import re

SCRIPT = "<img src=x onerror=alert(1)><script>document.title='ran'</script>"


def visit(browser, path, width=900):
    page = browser.new_page(viewport={"width": width, "height": 800})
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    assert len(requests) == 1, "the page must be self-contained"
    return page


def words(path, section=""):
    page = path.read_text("utf-8").partition("<main>")[2]
    page = re.search(rf'<section id="{section}">.*?</section>', page, re.S)[0] if section else page
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", page)).split())
