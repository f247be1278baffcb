"""What a command would print."""

import io
import re

from rich.console import Console


def printed(show, value):
    text = io.StringIO()
    show(value, Console(file=text, width=80, soft_wrap=True, markup=False))
    return re.sub(" +", " ", text.getvalue())
