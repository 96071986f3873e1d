"""The reference's first page, and the pages that are quick to make."""

from xgpu.compiler.passes import PASS_NAMES

from . import DIALECT_NAMES
from .markdown import page, table
from .ops import ops_of, ops_page
from .passes import passes_page

_SUBJECTS = {
    "gpu": "kernels, launches and collectives, for any vendor",
    "llvm": "LLVM's instructions and portable intrinsics",
    "nvvm": "NVIDIA's instructions",
    "nvgpu": "NVIDIA's matrix and copy instructions, on memrefs and vectors",
    "rocdl": "AMD's instructions",
    "amdgpu": "AMD's instructions, on memrefs and builtin types",
}


def quick_pages() -> dict[str, str]:
    """All but the support table, by the stem of the file's name."""
    dialects = {name: ops_page(name) for name in DIALECT_NAMES}
    return {"README": _index_page(), "passes": passes_page(), **dialects}


def _index_page() -> str:
    rows = [
        ("[Passes](passes.md)", f"{len(PASS_NAMES)} passes, with their options and defaults."),
        ("[Support](support.md)", "Whether each op parses, translates, compiles and simulates."),
    ]
    for name in DIALECT_NAMES:
        rows.append((f"[`{name}`]({name}.md)", f"{len(ops_of(name))} ops: {_SUBJECTS[name]}."))
    origin = "`make reference` writes these pages from the source and from the tests."
    return page("Reference", origin, table(("page", "has"), rows))
