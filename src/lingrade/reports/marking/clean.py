"""A student's text, HTML and images as HTML that runs nothing and loads nothing."""

import base64
import html
import io
import re
import warnings

import nh3
from PIL import Image

from lingrade.reports.marking.blind import Hide

MAX_IMAGE_MB = 5
MAX_IMAGE_MEGAPIXELS = 30
MAX_TEXT_CHARACTERS = 10_000

# No div: the page is made of them, and a browser can take a misplaced </div> for the end of one of ours.
_TAGS = {
    *("p", "br", "hr", "pre", "code", "blockquote", "ul", "ol", "li", "dl", "dt", "dd"),
    *("b", "strong", "i", "em", "u", "del", "sub", "sup", "small", "h1", "h2", "h3", "h4", "h5", "h6"),
    *("table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td"),
}
_ATTRIBUTES = {"*": set(), "ol": {"start"}, "td": {"colspan", "rowspan"}, "th": {"colspan", "rowspan"}}
_ACTIVE_SVG = re.compile(r"<(?:\w+:)?(?:script|foreignObject)|<!ENTITY", re.IGNORECASE)
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


def note(text: str) -> str:
    return f'<p class="left-out">{html.escape(text)}</p>'


def plain(text: str, hide: Hide) -> str:
    """Long text loses its middle, since a log's last lines are its result."""
    half, extra = MAX_TEXT_CHARACTERS // 2, len(text) - MAX_TEXT_CHARACTERS
    if extra > 0:
        return plain(text[:half], hide) + note(f"{extra:,} characters are not shown.") + plain(text[-half:], hide)
    return f"<pre>{html.escape(hide(_TERMINAL_CODE.sub('', text)))}</pre>"


def markup(source: str) -> str:
    """Without class, id or style, nothing can look like the page's controls or be found by its script."""
    return nh3.clean(source, tags=_TAGS, attributes=_ATTRIBUTES, clean_content_tags={"script", "style", "svg"})


def image(encoded: str) -> str:
    """From base64. The type is the one that the bytes have, whatever the notebook says."""
    if len(encoded) * 3 / 4 > MAX_IMAGE_MB << 20:
        return note(f"An image of over {MAX_IMAGE_MB} MB is not shown.")
    try:
        content = base64.b64decode(encoded)
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(io.BytesIO(content), formats=["PNG", "JPEG", "GIF", "WEBP"])
    except (OSError, ValueError, Image.DecompressionBombError):
        return note("An image that cannot be read is not shown.")
    if picture.width * picture.height > MAX_IMAGE_MEGAPIXELS * 10**6:
        return note(f"An image of over {MAX_IMAGE_MEGAPIXELS} megapixels is not shown.")
    return _img(str(picture.get_format_mimetype()), content)


def svg(source: str) -> str:
    """As an image, in which a browser runs and loads nothing."""
    if len(source) > MAX_IMAGE_MB << 20 or _ACTIVE_SVG.search(source):
        return note(f"An SVG drawing that holds code or is over {MAX_IMAGE_MB} MB is not shown.")
    return _img("image/svg+xml", source.encode())


def _img(kind: str, content: bytes) -> str:
    return f'<img alt="The student\'s image" src="data:{kind};base64,{base64.b64encode(content).decode()}">'
