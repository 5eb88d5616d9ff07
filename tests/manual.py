"""Read what the manual's pages tell users to type."""

import re
import shlex


def commands_in(text):
    """The arguments of each `uarchlab` command in the shell blocks."""
    blocks = re.findall(r"^```sh\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    lines = "".join(blocks).replace("\\\n", "").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("uarchlab ")]
