"""Machine code that comes from the disk cache, if the same LLVM IR has been compiled before."""

from collections.abc import Callable

from xgpu.backend.codegen import MachineCode
from xgpu.backend.generator import CodegenOptions
from xgpu.compiler.cache import Entry, Product
from xgpu.support.lazy import lazy
from xgpu.targets import Chip


class CachedCode(MachineCode):
    def __init__(
        self, llvm_ir: str, chip: Chip, options: CodegenOptions, *, use_cache: bool
    ) -> None:
        super().__init__(llvm_ir, chip, options)
        # These can name files, whose contents the key would lack.
        names_files = options.libraries or options.toolkit or options.assembler_options
        self._uses_cache = use_cache and not names_files

    @property
    def is_repeatable(self) -> bool:
        """Whether the code made so far can be cached without losing anything, such as a warning."""
        return self._uses_cache and not self.warnings and not self.lacked_ptxas

    @lazy
    def assembly(self) -> str:
        return self._cached("assembly", lambda: super(CachedCode, self).assembly.encode()).decode()

    @lazy
    def binary(self) -> bytes:
        return self._cached("binary", lambda: super(CachedCode, self).binary)

    def _cached(self, form: str, make: Callable[[], bytes]) -> bytes:
        if not self._uses_cache:
            return make()
        entry = Entry("LLVM IR", self.llvm_ir, self.chip, self.options, form)
        if (product := entry.load()) is not None:
            self.tools.update(product.tools)
            return product.data
        data = make()
        if self.is_repeatable:
            entry.save(Product(data, self.tools))
        return data
