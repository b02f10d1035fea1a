"""Parsing XML that anyone may have written."""

from typing import TypeAlias

from lxml import etree

from ilp_eci.errors import InputError

Element: TypeAlias = etree._Element


def parse_xml(content: bytes, name: str) -> Element:
    """No entity is resolved and no DTD is fetched."""
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        cause = " ".join(str(error.msg).split())
        raise InputError(f"{name} is not well-formed XML: {cause}.") from error
    # Left unresolved, an entity would be a silent gap in the text.
    declared = root.getroottree().docinfo.internalDTD
    if (declared is not None and declared.entities()) or list(root.iter(etree.Entity)):
        raise InputError(f"{name} has XML entities, which are never resolved. Write them out.")
    return root
