"""Runs compiled host code, and serves the calls that it makes."""

import ctypes
from collections.abc import Sequence

from xgpu.runtime.host_code import CALL_RUNTIME, HostFunction
from xgpu.runtime.signature import Field, Record
from xgpu.simulator.marks import Touch
from xgpu.support.errors import Error

from .checks import Elements
from .host_watch import ACCESS, WATCHED, HostAccess, watch_ir
from .library import find_function
from .session import Session

_ENTER = "xgpu.enter"

# An exception cannot cross native frames. The callback keeps it and returns 0, and a `longjmp`
# leaves the host code.
_SUPPORT = f"""
@xgpu.callback = internal global ptr null
@xgpu.exit = internal global [128 x i64] zeroinitializer, align 16

declare i32 @_setjmp(ptr) returns_twice
declare void @_longjmp(ptr, i32) noreturn

define void @{CALL_RUNTIME}(i64 %number, ptr %record) noinline {{
  %callback = load ptr, ptr @xgpu.callback
  %status = call i32 %callback(i64 %number, ptr %record)
  %succeeded = icmp eq i32 %status, 1
  br i1 %succeeded, label %done, label %failed
failed:
  call void @_longjmp(ptr @xgpu.exit, i32 1)
  unreachable
done:
  ret void
}}

define i32 @{_ENTER}(ptr %function, ptr %record, ptr %callback) {{
  store ptr %callback, ptr @xgpu.callback
  %status = call i32 @_setjmp(ptr @xgpu.exit) returns_twice
  %is_start = icmp eq i32 %status, 0
  br i1 %is_start, label %start, label %done
start:
  call void %function(ptr %record)
  br label %done
done:
  ret i32 %status
}}
"""

_Callback = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_int64, ctypes.c_void_p)
_Enter = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, _Callback)


class HostExecutor:
    def __init__(self, session: Session) -> None:
        from xgpu.simulator import jit  # it loads LLVM

        code = session.code.host_code()
        self.functions, self._session = code.functions, session
        support = _SUPPORT + watch_ir(can_check=session.device.can_check)
        exports = [_ENTER, WATCHED, *(function.symbol for function in code.functions.values())]
        self._library = jit.load(code.llvm_ir, support, exports)
        self._watched = ctypes.c_uint64.from_address(self._library.address(WATCHED))
        self._accesses = code.accesses
        self._enter = _Enter(self._library.address(_ENTER))
        self._externals = [
            (each, find_function(each), Record(each.inputs), Record(filter(None, [each.output])))
            for each in code.externals
        ]
        self._failure: BaseException | None = None

    def call(self, function: HostFunction, arguments: Sequence[Field]) -> Sequence[Field]:
        inputs, outputs = Record(function.inputs), Record(function.outputs)
        record = ctypes.create_string_buffer(
            inputs.pack(*arguments), inputs.size + outputs.size + 1
        )
        checks = self._session.checks
        self._watched.value = 0 if checks is None else ctypes.addressof(checks.watched)
        if self._enter(self._library.address(function.symbol), record, _Callback(self._serve)):
            failure, self._failure = self._failure, None
            # Python can raise that on entering the callback, before anything can catch it.
            raise failure or KeyboardInterrupt()
        return outputs.unpack(record.raw[: outputs.size])

    def _serve(self, number: int, record: int) -> int:
        access = HostAccess.Host.from_address(record) if number == ACCESS else None
        location = (
            self._accesses[int(access.site)] if access else self._externals[number][0].location
        )
        try:
            if (checks := self._session.checks) is not None:
                checks.location = location
            if checks is None or access is None:
                self._call_external(number, record)
            else:
                what, touch = ("store", Touch.WRITE) if access.writes else ("load", Touch.READ)
                elements = Elements.row(access.start, access.size)
                checks.access_on_host(f"{access.size}-byte {what}", elements, touch)
        except BaseException as failure:
            if isinstance(failure, Error):
                failure.location = failure.location or location
            self._failure = failure
            return 0
        return 1

    def _call_external(self, number: int, record: int) -> None:
        external, function, inputs, output = self._externals[number]
        assert function is not None
        arguments = inputs.unpack(ctypes.string_at(record, inputs.size))
        result = function(self._session, *external.constants, *arguments)
        if output.size:
            ctypes.memmove(record, output.pack(result), output.size)
