"""The enums of the LLVM dialect."""

from enum import IntFlag, StrEnum

from xgpu.dialects.utils import CodedEnum


class AsmDialect(CodedEnum):
    ATT = "att", 0
    INTEL = "intel", 1


class AtomicBinOp(CodedEnum):
    XCHG = "xchg", 0
    ADD = "add", 1
    SUB = "sub", 2
    AND = "_and", 3
    NAND = "nand", 4
    OR = "_or", 5
    XOR = "_xor", 6
    MAX = "max", 7
    MIN = "min", 8
    UMAX = "umax", 9
    UMIN = "umin", 10
    FADD = "fadd", 11
    FSUB = "fsub", 12
    FMAX = "fmax", 13
    FMIN = "fmin", 14
    UINC_WRAP = "uinc_wrap", 15
    UDEC_WRAP = "udec_wrap", 16
    USUB_COND = "usub_cond", 17
    USUB_SAT = "usub_sat", 18
    FMAXIMUM = "fmaximum", 19
    FMINIMUM = "fminimum", 20


class AtomicOrdering(CodedEnum):
    NOT_ATOMIC = "not_atomic", 0
    UNORDERED = "unordered", 1
    MONOTONIC = "monotonic", 2
    ACQUIRE = "acquire", 4
    RELEASE = "release", 5
    ACQ_REL = "acq_rel", 6
    SEQ_CST = "seq_cst", 7


class CConv(CodedEnum):
    """A calling convention. Its code is LLVM's number for it."""

    C = "ccc", 0
    FAST = "fastcc", 8
    COLD = "coldcc", 9
    GHC = "cc_10", 10
    HIPE = "cc_11", 11
    ANY_REG = "anyregcc", 13
    PRESERVE_MOST = "preserve_mostcc", 14
    PRESERVE_ALL = "preserve_allcc", 15
    SWIFT = "swiftcc", 16
    CXX_FAST_TLS = "cxx_fast_tlscc", 17
    TAIL = "tailcc", 18
    CFGUARD_CHECK = "cfguard_checkcc", 19
    SWIFT_TAIL = "swifttailcc", 20
    X86_STDCALL = "x86_stdcallcc", 64
    X86_FASTCALL = "x86_fastcallcc", 65
    ARM_APCS = "arm_apcscc", 66
    ARM_AAPCS = "arm_aapcscc", 67
    ARM_AAPCS_VFP = "arm_aapcs_vfpcc", 68
    MSP430_INTR = "msp430_intrcc", 69
    X86_THISCALL = "x86_thiscallcc", 70
    PTX_KERNEL = "ptx_kernelcc", 71
    PTX_DEVICE = "ptx_devicecc", 72
    SPIR_FUNC = "spir_funccc", 75
    SPIR_KERNEL = "spir_kernelcc", 76
    INTEL_OCL_BI = "intel_ocl_bicc", 77
    X86_64_SYSV = "x86_64_sysvcc", 78
    WIN64 = "win64cc", 79
    X86_VECTORCALL = "x86_vectorcallcc", 80
    HHVM = "hhvmcc", 81
    HHVM_C = "hhvm_ccc", 82
    X86_INTR = "x86_intrcc", 83
    AVR_INTR = "avr_intrcc", 84
    AVR_BUILTIN = "avr_builtincc", 86
    AMDGPU_VS = "amdgpu_vscc", 87
    AMDGPU_GS = "amdgpu_gscc", 88
    AMDGPU_CS = "amdgpu_cscc", 90
    AMDGPU_KERNEL = "amdgpu_kernelcc", 91
    X86_REGCALL = "x86_regcallcc", 92
    AMDGPU_HS = "amdgpu_hscc", 93
    MSP430_BUILTIN = "msp430_builtincc", 94
    AMDGPU_LS = "amdgpu_lscc", 95
    AMDGPU_ES = "amdgpu_escc", 96
    AARCH64_VECTORCALL = "aarch64_vectorcallcc", 97
    AARCH64_SVE_VECTORCALL = "aarch64_sve_vectorcallcc", 98
    WASM_EMSCRIPTEN_INVOKE = "wasm_emscripten_invokecc", 99
    AMDGPU_GFX = "amdgpu_gfxcc", 100
    M68K_INTR = "m68k_intrcc", 101


class Comdat(CodedEnum):
    ANY = "any", 0
    EXACT_MATCH = "exactmatch", 1
    LARGEST = "largest", 2
    NO_DEDUPLICATE = "nodeduplicate", 3
    SAME_SIZE = "samesize", 4


class FCmpPredicate(CodedEnum):
    FALSE = "_false", 0
    OEQ = "oeq", 1
    OGT = "ogt", 2
    OGE = "oge", 3
    OLT = "olt", 4
    OLE = "ole", 5
    ONE = "one", 6
    ORD = "ord", 7
    UEQ = "ueq", 8
    UGT = "ugt", 9
    UGE = "uge", 10
    ULT = "ult", 11
    ULE = "ule", 12
    UNE = "une", 13
    UNO = "uno", 14
    TRUE = "_true", 15


class ICmpPredicate(CodedEnum):
    EQ = "eq", 0
    NE = "ne", 1
    SLT = "slt", 2
    SLE = "sle", 3
    SGT = "sgt", 4
    SGE = "sge", 5
    ULT = "ult", 6
    ULE = "ule", 7
    UGT = "ugt", 8
    UGE = "uge", 9


class FPExceptionBehavior(CodedEnum):
    IGNORE = "ignore", 0
    MAY_TRAP = "maytrap", 1
    STRICT = "strict", 2


class RoundingMode(CodedEnum):
    TOWARD_ZERO = "towardzero", 0
    TO_NEAREST = "tonearest", 1
    UPWARD = "upward", 2
    DOWNWARD = "downward", 3
    TO_NEAREST_AWAY = "tonearestaway", 4
    DYNAMIC = "dynamic", 7
    INVALID = "invalid", -1


class UnnamedAddr(CodedEnum):
    NONE = "", 0
    LOCAL = "local_unnamed_addr", 1
    GLOBAL = "unnamed_addr", 2


class Visibility(CodedEnum):
    DEFAULT = "", 0
    HIDDEN = "hidden", 1
    PROTECTED = "protected", 2


class FastmathFlag(StrEnum):
    NNAN = "nnan"
    NINF = "ninf"
    NSZ = "nsz"
    ARCP = "arcp"
    CONTRACT = "contract"
    AFN = "afn"
    REASSOC = "reassoc"


class FramePointerKind(StrEnum):
    NONE = "none"
    NON_LEAF = "non-leaf"
    ALL = "all"
    RESERVED = "reserved"
    NON_LEAF_NO_RESERVE = "non-leaf-no-reserve"


class Linkage(StrEnum):
    EXTERNAL = "external"
    AVAILABLE_EXTERNALLY = "available_externally"
    LINKONCE = "linkonce"
    LINKONCE_ODR = "linkonce_odr"
    WEAK = "weak"
    WEAK_ODR = "weak_odr"
    APPENDING = "appending"
    INTERNAL = "internal"
    PRIVATE = "private"
    EXTERN_WEAK = "extern_weak"
    COMMON = "common"


class ModRefInfo(StrEnum):
    NONE = "none"
    READ = "read"
    WRITE = "write"
    READ_WRITE = "readwrite"


class TailCallKind(StrEnum):
    NONE = "none"
    NO_TAIL = "notail"
    MUST_TAIL = "musttail"
    TAIL = "tail"


class UWTableKind(StrEnum):
    NONE = "none"
    SYNC = "sync"
    ASYNC = "async"


class Overflow(IntFlag):
    """The ways in which integer arithmetic is promised not to wrap."""

    NONE = 0
    NSW = 1
    NUW = 2


class GEPNoWrap(IntFlag):
    """The promises that `llvm.getelementptr` makes of its address arithmetic."""

    NONE = 0
    INBOUNDS_FLAG = 1
    NUSW = 2
    NUW = 4
    INBOUNDS = INBOUNDS_FLAG | NUSW


class ModFlagBehavior(CodedEnum):
    """What the linker does when two modules have the same flag."""

    ERROR = "error", 1
    WARNING = "warning", 2
    REQUIRE = "require", 3
    OVERRIDE = "override", 4
    APPEND = "append", 5
    APPEND_UNIQUE = "append_unique", 6
    MAX = "max", 7
    MIN = "min", 8


class ProfileSummaryFormat(StrEnum):
    SAMPLE = "SampleProfile"
    INSTRUMENTED = "InstrProf"
    CONTEXT_SENSITIVE = "CSInstrProf"
