"""CPLEX's XML solution and MIP start files."""

from xml.parsers import expat

from mipverify.errors import Refusal
from mipverify.solutions.listing import Listing


def parse_cplex(text: bytes) -> Listing:
    """Of several solutions in one file the first is read, which is CPLEX's incumbent."""
    listings: list[Listing] = []
    parser = expat.ParserCreate("utf-8")
    document = text.lstrip()
    skipped = len(text) - len(document)

    def start_element(tag: str, attributes: dict[str, str]) -> None:
        offset = skipped + parser.CurrentByteIndex
        if tag == "CPLEXSolution":
            listings.append(Listing(sparse=False))
        elif listings and tag == "header" and "objectiveValue" in attributes:
            listings[-1].state_objective(attributes["objectiveValue"].strip().encode(), offset)
        elif listings and tag == "variable":
            if not {"name", "value"} <= attributes.keys():
                raise Refusal("a variable needs a name and a value", offset)
            listings[-1].add(attributes["name"].encode(), b" ".join(attributes["value"].encode().split()), offset)

    def refuse_doctype(*_: object) -> None:
        raise Refusal("a solution file must not declare a document type", skipped + parser.CurrentByteIndex)

    parser.StartElementHandler = start_element
    parser.StartDoctypeDeclHandler = refuse_doctype
    try:
        parser.Parse(document.rstrip(), True)
    except expat.ExpatError as error:
        cause = f"the XML is cut off or malformed ({expat.ErrorString(error.code)})"
        raise Refusal(cause, skipped + parser.ErrorByteIndex) from None
    if not listings:
        raise Refusal("the XML holds no CPLEXSolution")
    return listings[0]
