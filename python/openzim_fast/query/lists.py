"""Which names does a list such as "Oslo, Bergen and Trinidad and Tobago" hold?"""

import re
from collections.abc import Callable

_JOINT = re.compile(r"(, and |, ?| and | vs\.? | versus |; ?)", re.IGNORECASE)
_MOST_JOINTS = 100
_MOST_JOINTS_IN_A_TITLE = 2


def split_names(text: str, is_title: Callable[[str], bool]) -> list[str]:
    """Never splits inside a title, such as "Paris, Texas"."""
    # Names and joints alternate.
    pieces, names = _JOINT.split(text, _MOST_JOINTS), []
    while pieces:
        count = 1
        for joints in range(_MOST_JOINTS_IN_A_TITLE, 0, -1):
            if len(pieces) > 2 * joints and is_title("".join(pieces[: 2 * joints + 1])):
                count = 2 * joints + 1
                break
        names.append("".join(pieces[:count]))
        del pieces[: count + 1]
    return [name for name in names if name.strip()]
