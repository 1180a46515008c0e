"""What ELAN's three kinds of XML file have in common."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from vision.io.atomic import replacing

# XML 1.0 cannot hold these even as references, and ElementTree writes them all the same.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def legible(text: str) -> str:
    return _FORBIDDEN.sub("\N{REPLACEMENT CHARACTER}", text)


def link_url(name: str) -> str:
    """An address at which ELAN finds nothing, so that it looks for `name` beside the `.eaf`."""
    return f"file:///camit/{name}"


def root(tag: str, schema: str, **attributes: str) -> Element:
    # ELAN knows its schemas by these addresses and fetches nothing.
    location = {
        "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
        "xsi:noNamespaceSchemaLocation": f"http://www.mpi.nl/tools/elan/{schema}",
    }
    return Element(tag, attributes | location)


def child(parent: Element, tag: str, text: str = "", /, **attributes: str) -> Element:
    element = SubElement(parent, tag, {name: legible(value) for name, value in attributes.items()})
    element.text = legible(text)
    return element


def write_xml(path: Path, document: Element) -> None:
    indent(document)
    with replacing(path) as unfinished:
        ElementTree(document).write(unfinished, "UTF-8", xml_declaration=True)
