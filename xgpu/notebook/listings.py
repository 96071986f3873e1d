"""Highlighted listings, as values that a notebook displays."""

from dataclasses import dataclass
from typing import get_args

from xgpu.notebook import highlighting
from xgpu.notebook.highlighting import Language
from xgpu.notebook.html import Html, page
from xgpu.support.errors import Error


@dataclass(frozen=True, repr=False)
class Listing:
    """A listing that shows as HTML in a notebook, and as text anywhere else."""

    html: Html
    text: str

    def _repr_html_(self) -> str:
        return page(self.html)

    def __repr__(self) -> str:
        return self.text.encode(errors="replace").decode()


def code(text: str, language: Language) -> Listing:
    """Highlight `text`, which is in "mlir", "llvm", "ptx" or "amdgcn"."""
    if language not in (known := get_args(Language)):
        raise Error(f"there is no language '{language}'", hint=f"they are: {', '.join(known)}")
    return Listing(highlighting.code(text, language), text)
