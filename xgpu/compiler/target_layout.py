"""The pass that asks LLVM for the data layout of a module's target."""

from dataclasses import dataclass

from xdsl.dialects.builtin import ArrayAttr, StringAttr
from xdsl.ir import Operation

from xgpu.backend.importer.module_level import layout_specification
from xgpu.backend.llvm_client import machine_layout
from xgpu.backend.messages import Machine
from xgpu.dialects import llvm
from xgpu.dialects.core import dlti
from xgpu.support.errors import Error, blaming
from xgpu.transforms.base import Pass


@dataclass(frozen=True)
class TargetToDataLayoutPass(Pass):
    """Gives a module the `dlti.dl_spec` of its `llvm.target`, and keeps the entries that it has."""

    name = "llvm-target-to-data-layout"

    initialize_llvm_targets: bool = True
    """Accepted as MLIR has it. xgpu's LLVM always has its targets loaded."""

    def run(self, root: Operation) -> None:
        if not isinstance(target := root.attributes.get("llvm.target"), llvm.TargetAttr):
            raise Error.at(
                root, f"'{self.name}' needs an attribute 'llvm.target = #llvm.target<...>'"
            )
        listed = (
            target.features.features if isinstance(target.features, llvm.TargetFeaturesAttr) else ()
        )
        machine = Machine(target.triple.data, target.chip.data, ",".join(f.data for f in listed))
        with blaming(root):
            layout = layout_specification(machine_layout(machine), on_dropped=lambda _: None)
        if isinstance(stated := root.attributes.get("dlti.dl_spec"), dlti.DataLayoutSpecAttr):
            entries = {entry.key: entry for entry in (*layout.entries, *stated.entries)}
            keys = sorted(entries, key=lambda key: not isinstance(key, StringAttr))
            layout = layout.new([ArrayAttr(map(entries.__getitem__, keys))])
        root.attributes["dlti.dl_spec"] = layout
