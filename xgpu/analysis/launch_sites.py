"""Which launches reach each kernel."""

from collections import defaultdict

from xdsl.ir import Operation

from xgpu.dialects import gpu
from xgpu.dialects.utils import lookup_symbol
from xgpu.ir.walking import all_ops


def launch_sites(root: Operation) -> dict[Operation, list[gpu.LaunchFuncOp]]:
    """The launches of each kernel. For a `gpu.module`, those in the module around it."""
    host = (root.parent_op() or root) if isinstance(root, gpu.ModuleOp) else root
    sites = defaultdict[Operation, list[gpu.LaunchFuncOp]](list)
    for op in all_ops(host):
        if not isinstance(op, gpu.LaunchFuncOp):
            continue
        if (kernel := lookup_symbol(op.container() or host, op.kernel)) is not None:
            sites[kernel].append(op)
    return dict(sites)
