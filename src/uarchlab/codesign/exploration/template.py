"""The command line of a user's simulator, with placeholders such as `{binary}`."""

import re
import shlex
from collections.abc import Mapping, Sequence

from uarchlab.support.errors import InputError, listing

# Round a placeholder's number while the line is split into words. It is a private-use character, in nobody's command.
_MARK = "\ue000"
_BRACES = re.compile(r"(?P<before>[^\s{}]?)\{(?P<inside>[^{}]*)\}")
# Operators and statements of awk, the shell, JSON and jq. No name has any of them.
_CODE = re.compile(r"""[$;="'\n]|\+\+|:[ .]|^\s*(printf?\b|(if|for|while) ?\(|(exit|next|getline)[\s\d]*$)""")
# A script that is given on the command line, as to `sh -c` or `perl -e`.
_INLINE_SCRIPT = re.compile(r"""\s-[a-z]*[ce]\s+["']""")
# `find -exec`, a brace expansion, jq's list of keys, a call, or a repeat count.
_SCRIPT_BRACES = re.compile(r"|.*(,|\.\.|[a-z]\([a-z]).*|[1-9]\d*")


class CommandTemplate:
    """It is split into words before anything is filled in, and no shell sees it, so values stay text.

    `{{` and `}}` are braces. Any other brace must belong to one of the placeholders `names`, or to code.
    """

    def __init__(self, text: str, names: Sequence[str]) -> None:
        self._fields = ["{{", "}}", *(f"{{{name}}}" for name in names)]
        fields = re.compile("|".join(map(re.escape, self._fields)))
        self.used = {field[1:-1] for field in fields.findall(text)} - {""}
        marked = fields.sub(lambda field: f"{_MARK}{self._fields.index(field[0])}{_MARK}", text)
        if unknown := _unknown_placeholders(marked, names):
            raise InputError(
                f"the simulator's command has no placeholder {listing(unknown)}; use {listing(names, 99)}; "
                "or write {{ and }} for braces"
            )
        try:
            self._words = shlex.split(marked)
        except ValueError as error:
            raise InputError(f"the simulator's command: {error}") from error

    def fill(self, values: Mapping[str, Sequence[str]]) -> list[str]:
        """A list that is a whole word becomes that many words."""
        by_field = {"{{": ["{"], "}}": ["}"]} | {f"{{{name}}}": words for name, words in values.items()}
        command: list[str] = []
        for word in self._words:
            parts = word.split(_MARK)
            filled = [by_field[self._fields[int(number)]] for number in parts[1::2]]
            if parts[::2] == ["", ""]:
                command += filled[0]
            else:
                parts[1::2] = map(" ".join, filled)
                command.append("".join(parts))
        return command


def _unknown_placeholders(text: str, names: Sequence[str]) -> list[str]:
    """What the braces of `text` hold, where they are not code; then any brace that is left open round a name."""
    has_script, known = bool(_INLINE_SCRIPT.search(text)), {_letters(name) for name in names}
    unknown = []
    for braces in _BRACES.finditer(text):
        inside = braces["inside"]
        is_code = _CODE.search(inside) or _MARK in inside
        if braces["before"] == "$":
            is_typo = not has_script
        else:
            is_typo = _letters(inside) in known or not (is_code or (has_script and _SCRIPT_BRACES.fullmatch(inside)))
        if is_typo:
            unknown.append(inside if inside.strip() == inside != "" else f"{{{inside}}}")
    name = "|".join(map(re.escape, names))
    return unknown + re.findall(rf"\{{(?:{name})\b|\b(?:{name})\}}", _BRACES.sub(r"\g<before>", text))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()
