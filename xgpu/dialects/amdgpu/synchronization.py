"""Barriers and waits."""

from xdsl.irdl import opt_prop_def, prop_def, traits_def

from xgpu.dialects.utils import DialectOp
from xgpu.ir import Convergent

from .attributes import SchedBarrierOpt, SchedBarrierOptAttr
from .base import I32_ATTR, integers


class LDSBarrierOp(DialectOp, op="amdgpu.lds_barrier"):
    """Waits for the workgroup, and orders its accesses to workgroup memory alone."""

    traits = traits_def(Convergent())
    assembly_format = "attr-dict"


class SchedBarrierOp(DialectOp, op="amdgpu.sched_barrier"):
    """A barrier to instruction scheduling, which only the kinds in `opts` may cross."""

    opts = prop_def(SchedBarrierOptAttr)
    traits = traits_def(Convergent())
    assembly_format = "`allow` `=` $opts attr-dict"

    def __init__(self, allowed: SchedBarrierOpt = SchedBarrierOpt.NONE) -> None:
        super().__init__(properties={"opts": SchedBarrierOptAttr(allowed)})


class MemoryCounterWaitOp(DialectOp, op="amdgpu.memory_counter_wait"):
    """Waits until at most so many operations of each kind are outstanding."""

    load = opt_prop_def(I32_ATTR)
    store = opt_prop_def(I32_ATTR)
    ds = opt_prop_def(I32_ATTR)
    exp = opt_prop_def(I32_ATTR)
    tensor = opt_prop_def(I32_ATTR)
    assembly_format = """
        oilist(`load` `(` $load `)` | `store` `(` $store `)` | `ds` `(` $ds `)`
            | `exp` `(` $exp `)` | `tensor` `(` $tensor `)`) attr-dict
    """

    def __init__(
        self,
        *,
        load: int | None = None,
        store: int | None = None,
        ds: int | None = None,
        exp: int | None = None,
        tensor: int | None = None,
    ) -> None:
        super().__init__(properties=integers(load=load, store=store, ds=ds, exp=exp, tensor=tensor))
