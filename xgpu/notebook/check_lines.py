"""FileCheck directives that match a module's text, whatever its values are called."""

import re
from collections import ChainMap, Counter
from collections.abc import Iterator
from itertools import count

_STRING = r'"(?:[^"\\]|\\.)*"'
_TOKEN = re.compile(rf"{_STRING}|(?P<comment>\s*//.*)|(?P<name>[%^][\w$.-]+|#\w+(?![\w.<]))")
_FUNCTION = re.compile(r"\s*(?:func|gpu|llvm)\.func [\w ]*@[\w$.]+\(")
_RESULT = re.compile(r'\s*(%[\w$.-]+)(?::\d+)? = "?(?:\w+\.)*?((?:\w+\.[xyz]\b)|\w+(?![\w.]))')
_ALIAS = re.compile(r"^(#\w+) = ", re.MULTILINE)
# What would open a variable or a regular expression, or read as a directive.
_SPECIAL = re.compile(r"\[\[+|\{\{+|(?<=RUN):|(?<=COM):")
_ANY_NAME = "[-a-zA-Z0-9_]+"


def check_lines(text: str, prefix: str) -> list[str]:
    """Directives that match every line of `text` in order, with a label at each function."""
    directives = list(_directives(text))
    width = len(f"{prefix}-LABEL:")
    return [f"// {prefix + kind + ':':>{width}} {pattern}" for kind, pattern in directives]


def _directives(text: str) -> Iterator[tuple[str, str]]:
    lines = text.splitlines()
    heads = Counter(head[0].strip() for each in lines if (head := _FUNCTION.match(each)))
    captures = _Captures(set(_ALIAS.findall(text)))
    kind = ""
    for line in lines:
        indent = " " * (len(line) - len(line.lstrip()))
        if (head := _FUNCTION.match(line)) and heads[head[0].strip()] == 1:
            yield "-LABEL", head[0]
            line, kind, indent = line[head.end() :], "-SAME", indent + "    "
        patterns = captures.patterns(line)
        for pattern in patterns:
            yield kind, indent + pattern
            kind = "-SAME"
        kind = "-NEXT" if patterns else ""


class _Captures:
    def __init__(self, aliases: set[str]) -> None:
        self._aliases = aliases
        self._variables = ChainMap[str, str]()
        self._numbers: dict[str, Iterator[int]] = {}
        self._taken = set[str]()

    def patterns(self, line: str) -> list[str]:
        """The FileCheck patterns for `line`: several if it uses a name that it introduces."""
        line = _TOKEN.sub(lambda token: "" if token["comment"] else token[0], line).strip()
        if line.startswith("}") and len(self._variables.maps) > 1:
            self._variables = self._variables.parents
        outer = self._variables
        if line.endswith("{"):
            self._variables = outer.new_child()
        result = _RESULT.match(line)
        patterns, fresh, end = [""], set[str](), 0
        for token in _TOKEN.finditer(line):
            name = token["name"]
            if name is None or (name[0] == "#" and name not in self._aliases):
                continue
            patterns[-1] += _literal(line[end : token.start()])
            end = token.end()
            if name in fresh:
                patterns.append("")
                fresh.clear()
            if name in self._variables:
                patterns[-1] += f"{name[0]}[[{self._variables[name]}]]"
                continue
            is_result = result is not None and name == result[1]
            variable = self._new_variable(result[2] if result and is_result else "", name)
            (outer if is_result else self._variables)[name] = variable
            fresh.add(name)
            patterns[-1] += f"{name[0]}[[{variable}:{_ANY_NAME}]]"
        patterns[-1] += _literal(line[end:])
        return [each.strip() for each in patterns if each]

    def _new_variable(self, op: str, name: str) -> str:
        own = re.sub(r"_\d+$", "", name[1:]) if op == "constant" else name[1:].rstrip("0123456789")
        stem = re.sub(r"\W", "_", (own if own[:1].isalpha() else op) or "value").upper()
        stem = stem if stem[0].isalpha() else f"V{stem}"
        numbers = self._numbers.setdefault(stem, count())
        candidates = (f"{stem}_{number}" if number else stem for number in numbers)
        self._taken.add(variable := next(each for each in candidates if each not in self._taken))
        return variable


def _literal(text: str) -> str:
    return _SPECIAL.sub(lambda special: "{{" + re.escape(special[0]) + "}}", text)
