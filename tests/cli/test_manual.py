"""What the site's strict build does not check."""

import re

from kit import ROOT


def test_the_navigation_names_only_pages_that_exist():
    listed = re.findall(r"(?m)\S+\.md$", (ROOT / "mkdocs.yml").read_text("utf-8"))
    assert listed and [page for page in listed if not (ROOT / page).is_file()] == []


def test_local_links_lead_to_pages_or_pictures():
    """Other files are not on the site, and its build passes over links to them."""
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    links = [link for page in pages for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))]
    assert links and [link for link in links if not link.endswith((".md", ".png"))] == []
