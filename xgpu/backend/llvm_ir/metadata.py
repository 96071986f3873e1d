"""The table of a module's metadata nodes."""

from collections.abc import Iterator

from .values import quote


class Metadata:
    """Each method that makes a node gives its reference, such as `!4`."""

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
        """Add to a list such as `!llvm.module.flags`."""
        self._named.setdefault(name, []).extend(nodes)

    def named_lines(self) -> Iterator[str]:
        return (f"!{name} = !{{{', '.join(nodes)}}}" for name, nodes in self._named.items())

    def node_lines(self) -> Iterator[str]:
        return (f"{reference} = {text}" for reference, text in self._nodes.items())
