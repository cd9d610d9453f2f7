"""Outputs as a student's notebook saves them."""

import base64
import io

from PIL import Image

HOSTILE_HTML = (
    "<li><div><button><li></li></button></div></li></div></div><script>ran=1</script><img src=/beacon onerror=ran=1>"
    "<style>@import '/beacon';</style><iframe src=/beacon></iframe><meta http-equiv=refresh content='0;/beacon'>"
    "<form action=/beacon><input class=score id=r_squared></form><p class=verdict style='background:url(/beacon)'>3</p>"
    "<table background=/beacon><tr><td id=r_squared>0.75</td></tr></table><a href=/beacon>here</a>"
)


def png(size=(40, 30)):
    file = io.BytesIO()
    Image.new("1", size).save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()


def display(kind, value):
    return {"output_type": "display_data", "data": {kind: value}}
