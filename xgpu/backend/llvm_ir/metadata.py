"""The table of a module's metadata nodes."""

import re

from .values import quote

_STRING_OR_REFERENCE = re.compile(r'"[^"]*"|![0-9]+')


class Metadata:
    """A module's metadata nodes. Each method that makes one returns its reference, like `!4`."""

    def __init__(self) -> None:
        self._nodes: dict[str, str] = {}
        self._uniqued: dict[str, str] = {}
        self._named: dict[str, list[str]] = {}

    @staticmethod
    def string(text: str) -> str:
        return f"!{quote(text)}"

    def node(self, *items: str) -> str:
        """A tuple of typed constants, strings and other nodes."""
        return self.uniqued(f"!{{{', '.join(items)}}}")

    def uniqued(self, text: str) -> str:
        if (reference := self._uniqued.get(text)) is None:
            reference = self._uniqued[text] = self.define(self.reserve(), text)
        return reference

    def distinct(self, text: str) -> str:
        return self.define(self.reserve(), f"distinct {text}")

    def self_referring(self, *items: str) -> str:
        """A tuple that is its own first item, which makes it equal to no other."""
        reference = self.reserve()
        return self.define(reference, f"distinct !{{{', '.join([reference, *items])}}}")

    def reserve(self) -> str:
        """A reference for a node that may contain itself. `define` must follow."""
        return self.define(f"!{len(self._nodes)}", "")

    def define(self, reference: str, text: str) -> str:
        self._nodes[reference] = text
        return reference

    def named(self, name: str, *nodes: str) -> None:
        """Add nodes to a named list, such as `!llvm.module.flags`."""
        self._named.setdefault(name, []).extend(nodes)

    def renumbered(self, globals: str, functions: str) -> tuple[str, str, str, str]:
        """
        Number the nodes by their first use, as LLVM does. This gives the text of the globals and
        of the functions again, then that of the named lists and of the nodes.
        """
        numbers: dict[str, str] = {}

        def number(match: re.Match[str]) -> str:
            if match[0].startswith('"'):
                return match[0]
            pending = [match[0]]
            while pending:
                if (node := pending.pop()) in self._nodes and node not in numbers:
                    numbers[node] = f"!{len(numbers)}"
                    pending += reversed(_STRING_OR_REFERENCE.findall(self._nodes[node]))
            return numbers[match[0]]

        def rewrite(text: str) -> str:
            return _STRING_OR_REFERENCE.sub(number, text) if "!" in text else text

        named = "\n".join(f"!{name} = !{{{', '.join(each)}}}" for name, each in self._named.items())
        globals, named, functions = map(rewrite, (globals, named, functions))
        nodes = "\n".join(f"{new} = {rewrite(self._nodes[old])}" for old, new in numbers.items())
        return globals, functions, named, nodes
