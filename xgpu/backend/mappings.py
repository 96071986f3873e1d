"""
The names that LLVM IR has for the dialects' types, properties and attributes. The printer reads
these tables one way, and the importer the other.

An instruction is named like its op, and an intrinsic is what its op's `intrinsic_call` says.
"""

from collections.abc import Mapping

from xdsl.dialects import builtin
from xdsl.ir import Attribute

from xgpu.dialects import llvm

# Types and instructions

SIMPLE_TYPES: Mapping[type[Attribute], tuple[str, str]] = {
    builtin.Float16Type: ("half", "f16"),
    builtin.BFloat16Type: ("bfloat", "bf16"),
    builtin.Float32Type: ("float", "f32"),
    builtin.Float64Type: ("double", "f64"),
    builtin.Float80Type: ("x86_fp80", "f80"),
    builtin.Float128Type: ("fp128", "f128"),
    llvm.PPCFP128Type: ("ppc_fp128", "ppcf128"),
    llvm.X86AMXType: ("x86_amx", "x86amx"),
    llvm.VoidType: ("void", "isVoid"),
    llvm.TokenType: ("token", "token"),
    llvm.LabelType: ("label", "label"),
    llvm.MetadataType: ("metadata", "Metadata"),
}
"""Each type's keyword, and its part in the name of an intrinsic."""
UNIT_FLAGS = {"isExact": "exact", "isDisjoint": "disjoint", "nonNeg": "nneg"}

# Attributes of functions, calls and parameters

PARAMETER_KEYWORDS = {
    f"llvm.{keyword}": keyword
    for keyword in (
        *("allocalign", "allocptr", "inreg", "nest", "noalias", "nofree", "noundef", "nonnull"),
        *("readnone", "readonly", "returned", "signext", "writeonly", "zeroext"),
        *("byref", "byval", "elementtype", "inalloca", "preallocated", "sret"),
        *("align", "nocapture", "dereferenceable", "dereferenceable_or_null", "alignstack"),
        "range",
    )
}
UNIT_PROPERTIES = {
    "convergent": "convergent",
    "no_inline": "noinline",
    "always_inline": "alwaysinline",
    "inline_hint": "inlinehint",
    "no_unwind": "nounwind",
    "will_return": "willreturn",
    "optimize_none": "optnone",
}
MEMORY_KINDS = {
    "argMem": "argmem",
    "inaccessibleMem": "inaccessiblemem",
    "errnoMem": "errnomem",
    "targetMem0": "target_mem0",
    "targetMem1": "target_mem1",
}
ALLOCATION_KINDS = ("alloc", "realloc", "free", "uninitialized", "zeroed", "aligned")
CONVENTIONS = {
    llvm.CConv.C: "",
    llvm.CConv.PTX_KERNEL: "ptx_kernel",
    llvm.CConv.PTX_DEVICE: "ptx_device",
    llvm.CConv.SPIR_FUNC: "spir_func",
    llvm.CConv.SPIR_KERNEL: "spir_kernel",
    llvm.CConv.AMDGPU_KERNEL: "amdgpu_kernel",
    llvm.CConv.AMDGPU_GFX: "amdgpu_gfx",
    llvm.CConv.GHC: "ghccc",
}
STRING_PROPERTIES = (
    *("target_cpu", "tune_cpu", "reciprocal_estimates", "prefer_vector_width", "frame_pointer"),
    *("denormal_fp_math", "denormal_fp_math_f32", "fp_contract"),
    *("instrument_function_entry", "instrument_function_exit"),
)
FLAG_PROPERTIES = ("no_infs_fp_math", "no_nans_fp_math", "no_signed_zeros_fp_math")
ARM_PROPERTIES = {
    "arm_streaming": "aarch64_pstate_sm_enabled",
    "arm_locally_streaming": "aarch64_pstate_sm_body",
    "arm_streaming_compatible": "aarch64_pstate_sm_compatible",
    **{f"arm_{use}_za": f"aarch64_{use}_za" for use in ("new", "in", "out", "inout", "preserves")},
}
UNWIND_TABLES = {llvm.UWTableKind.SYNC: "uwtable(sync)", llvm.UWTableKind.ASYNC: "uwtable"}
NVVM_STRINGS = {"nvvm.cluster_max_blocks": "nvvm.maxclusterrank"}
"""The attributes of a function that LLVM does not name as nvvm does."""
CONVERGENT_ASSEMBLY = "llvm.convergent"
"""Marks an `llvm.inline_asm` whose call is `convergent`, which MLIR has no property for."""
METADATA_ARGUMENTS = "llvm.metadata_arguments"
"""
On an `llvm.call_intrinsic`, an entry for each argument of the call: `unit` for the next operand,
and for metadata, a string or an array of them. MLIR has no way to pass metadata.
"""

# Metadata

# For each group of loop options: its prefix, and what each of its keys becomes. A name that ends
# in `!` takes the negated flag, one in `?` the flag, one in `#` a number and one in `>` a loop.
# Any other is present if its flag is set.
LOOP_OPTIONS: Mapping[str, tuple[str, Mapping[str, str]]] = {
    "vectorize": (
        "vectorize",
        {
            "disable": "enable!",
            "predicateEnable": "predicate.enable?",
            "scalableEnable": "scalable.enable?",
            "width": "width#",
            "followupVectorized": "followup_vectorized>",
            "followupEpilogue": "followup_epilogue>",
            "followupAll": "followup_all>",
        },
    ),
    "interleave": ("interleave", {"count": "count#"}),
    "unroll": (
        "unroll",
        {
            "disable": "disable",
            "count": "count#",
            "runtimeDisable": "runtime.disable?",
            "full": "full",
            "followupUnrolled": "followup_unrolled>",
            "followupRemainder": "followup_remainder>",
            "followupAll": "followup_all>",
        },
    ),
    "unrollAndJam": (
        "unroll_and_jam",
        {
            "disable": "disable",
            "count": "count#",
            "followupOuter": "followup_outer>",
            "followupInner": "followup_inner>",
            "followupRemainderOuter": "followup_remainder_outer>",
            "followupRemainderInner": "followup_remainder_inner>",
            "followupAll": "followup_all>",
        },
    ),
    "distribute": (
        "distribute",
        {
            "disable": "enable!",
            "followupCoincident": "followup_coincident>",
            "followupSequential": "followup_sequential>",
            "followupFallback": "followup_fallback>",
            "followupAll": "followup_all>",
        },
    ),
    "pipeline": ("pipeline", {"disable": "disable?", "initiationinterval": "initiationinterval#"}),
    "peeled": ("peeled", {"count": "count#"}),
    "unswitch": ("unswitch", {"partialDisable": "partial.disable"}),
}
LICM_OPTIONS = {
    "disable": "llvm.licm.disable",
    "versioningDisable": "llvm.loop.licm_versioning.disable",
}
LOOP_FLAGS = {
    "disableNonforced": "llvm.loop.disable_nonforced",
    "mustProgress": "llvm.loop.mustprogress",
    "isVectorized": "llvm.loop.isvectorized#",
}
SCOPE_LISTS = {"alias_scopes": "alias.scope", "noalias_scopes": "noalias"}
ACCESS_HINTS = {
    "rocdl.ignore_denormal_mode": "amdgpu.ignore.denormal.mode",
    "rocdl.last_use": "amdgpu.last.use",
    "rocdl.no_fine_grained_memory": "amdgpu.no.fine.grained.memory",
    "rocdl.no_remote_memory": "amdgpu.no.remote.memory",
}
PROFILE_KEYS = {
    "total_count": "TotalCount",
    "max_count": "MaxCount",
    "max_internal_count": "MaxInternalCount",
    "max_function_count": "MaxFunctionCount",
    "num_counts": "NumCounts",
    "num_functions": "NumFunctions",
    "is_partial_profile": "IsPartialProfile",
}

# Debug information

# The keys of each node, in LLVM's order. One that ends in `!` is there even if it is empty.
DEBUG_NODES: Mapping[type[llvm.MetadataAttr], str] = {
    llvm.DIBasicTypeAttr: "tag name size encoding",
    llvm.DICommonBlockAttr: "scope! declaration! name file line",
    llvm.DICompileUnitAttr: "language! file! producer isOptimized! runtimeVersion! "
    "splitDebugFilename emissionKind! globals nameTableKind",
    llvm.DICompositeTypeAttr: "tag! name scope file line baseType size align flags elements "
    "dataLocation associated allocated rank",
    llvm.DIDerivedTypeAttr: "tag! name baseType! size align offset extraData dwarfAddressSpace",
    llvm.DIFileAttr: "filename! directory!",
    llvm.DIGenericSubrangeAttr: "count lowerBound upperBound stride",
    llvm.DIGlobalVariableAttr: "name linkageName scope! file line type isLocal! "
    "isDefinition! align",
    llvm.DIImportedEntityAttr: "tag! name scope! entity file line elements",
    llvm.DILabelAttr: "scope! name! file! line!",
    llvm.DILexicalBlockAttr: "scope! file line column",
    llvm.DILexicalBlockFileAttr: "scope! file discriminator!",
    llvm.DILocalVariableAttr: "name arg scope! file line type flags align",
    llvm.DIModuleAttr: "scope! name! configMacros includePath apinotes file line isDecl",
    llvm.DINamespaceAttr: "name scope! exportSymbols",
    llvm.DIStringTypeAttr: "tag name stringLength stringLengthExpression "
    "stringLocationExpression size align encoding",
    llvm.DISubprogramAttr: "name linkageName scope! file line type scopeLine spFlags! unit "
    "retainedNodes annotations",
    llvm.DISubrangeAttr: "count lowerBound upperBound stride",
    llvm.DISubroutineTypeAttr: "cc types!",
}
DEBUG_FIELDS = {
    "align": "alignInBits",
    "cc": "callingConvention",
    "declaration": "decl",
    "filename": "name_",
    "isDefinition": "isDefined",
    "isLocal": "isLocalToUnit",
    "language": "sourceLanguage",
    "name": "name_",
    "offset": "offsetInBits",
    "size": "sizeInBits",
    "spFlags": "subprogramFlags",
    "stringLengthExpression": "stringLengthExp",
    "stringLocationExpression": "stringLocationExp",
    "unit": "compileUnit",
}
"""The attribute's parameter for each of LLVM's keys, where the two names differ."""
EMISSION_KINDS = {"None": "NoDebug", "Full": "FullDebug"}
