"""Random kernels that call functions, branch, loop and keep their variables in memory."""

from itertools import count

STRUCT = "!llvm.struct<(i32, array<2 x i32>, struct<(i16, i16)>)>"
FIELDS = {"0": 32, "1, 0": 32, "1, 1": 32, "2, 0": 16, "2, 1": 16}
BULK = '"llvm.intr.{}"({}) <{{isVolatile = false}}> : (!llvm.ptr, {}, i32) -> ()'


class Function:
    """The blocks of one function of `%x: i32`. `%fuel` counts jumps, so that loops end."""

    def __init__(self, random, callees):
        self.random, self.callees, self.lines = random, callees, []
        self.names = (f"%v{number}" for number in count())

    def value(self, text):
        self.lines.append(f"{(name := next(self.names))} = {text}")
        return name

    def number(self, number):
        return self.value(f"llvm.mlir.constant({number} : i32) : i32")

    def mix(self, left, right):
        return self.value(
            f"llvm.add {self.value(f'llvm.mul {left}, {self.number(31)} : i32')}, {right} : i32"
        )

    def work(self):
        for _ in range(self.random.randrange(1, 4)):
            value = self.mix(self.read(), self.read())
            if self.callees and self.random.random() < 0.4:
                value = self.call(self.random.choice(self.callees), value)
            self.write(value)

    def text(self, name):
        blocks = self.random.choice([0, 0, 3, 5])
        self.start()
        self.work()
        if blocks:
            self.lines.append(f"{self.BRANCH}.br ^b0({self.number(0)} : i32)")
        for block in range(blocks):
            self.lines.append(f"^b{block}(%fuel{block}: i32):")
            self.work()
            fuel = self.value(f"llvm.add %fuel{block}, {self.number(1)} : i32")
            targets = [f"^b{self.random.randrange(blocks)}({fuel} : i32)" for _ in range(3)]
            is_done = self.value(f'llvm.icmp "sgt" {fuel}, {self.number(5)} : i32')
            self.lines += [f"{self.BRANCH}.cond_br {is_done}, ^end, ^go{block}", f"^go{block}:"]
            choice = self.value(f"llvm.urem {self.read()}, {self.number(3)} : i32")
            self.lines.append(self.SWITCH.format(choice, *targets))
        self.lines += ["^end:"] * bool(blocks)
        result = self.mix(self.mix(self.read(), self.read()), self.read())
        return self.FUNCTION.format(name, "\n".join(self.lines), result)


class MemrefFunction(Function):
    BRANCH = "cf"
    SWITCH = "cf.switch {} : i32, [default: {}, 0: {}, 1: {}]"
    FUNCTION = "func.func private @{}(%x: i32) -> i32 {{\n{}\nreturn {} : i32 }}"
    CALL = "func.call @{}(%x) : (i32) -> i32"
    PLACES = (
        "%one[] : memref<i32>",
        *(f"%many[%c{n // 2}, %c{n % 2}] : memref<2x2xi32>" for n in range(4)),
    )

    def start(self):
        self.lines += [f"%c{n} = arith.constant {n} : index" for n in range(2)]
        self.lines += [
            "%one = memref.alloca() : memref<i32>",
            "%many = memref.alloca() : memref<2x2xi32>",
        ]
        for number, place in enumerate(self.PLACES):
            self.lines.append(f"memref.store {self.mix('%x', self.number(number))}, {place}")

    def read(self):
        return self.value(f"memref.load {self.random.choice(self.PLACES)}")

    def write(self, value):
        self.lines.append(f"memref.store {value}, {self.random.choice(self.PLACES)}")

    def call(self, callee, value):
        return self.value(f"func.call @{callee}({value}) : (i32) -> i32")


class LLVMFunction(Function):
    BRANCH = "llvm"
    SWITCH = "llvm.switch {} : i32, {} [0: {}, 1: {}]"
    FUNCTION = (
        f"llvm.func @{{}}(%x: i32, %given: !llvm.ptr {{{{llvm.byval = {STRUCT}}}}}) -> i32"
        ' attributes {{sym_visibility = "private"}} {{\n{}\nllvm.return {} : i32 }}'
    )
    CALL = "llvm.call @{}(%x, %zeros) : (i32, !llvm.ptr) -> i32"

    def start(self):
        self.lines.append(f"%own = llvm.alloca {self.number(1)} x {STRUCT} : (i32) -> !llvm.ptr")
        self.fill("%own", "%x")

    def fill(self, pointer, value):
        byte = self.value(f"llvm.trunc {value} : i32 to i8")
        self.lines.append(BULK.format("memset", f"{pointer}, {byte}, {self.number(16)}", "i8"))

    def place(self):
        """A pointer to a field, and a width that fits there."""
        base, field = self.random.choice(["%own", "%given"]), self.random.choice(list(FIELDS))
        pointer = self.value(
            f"llvm.getelementptr {base}[0, {field}] : (!llvm.ptr) -> !llvm.ptr, {STRUCT}"
        )
        return pointer, self.random.choice([FIELDS[field], FIELDS[field], 8])

    def read(self):
        pointer, bits = self.place()
        value = self.value(f"llvm.load {pointer} : !llvm.ptr -> i{bits}")
        return value if bits == 32 else self.value(f"llvm.zext {value} : i{bits} to i32")

    def write(self, value):
        if (chance := self.random.random()) < 0.1:
            self.fill(self.random.choice(["%own", "%given"]), value)
        elif chance < 0.2:
            self.lines.append(
                BULK.format("memcpy", f"%own, %given, {self.number(16)}", "!llvm.ptr")
            )
        else:
            pointer, bits = self.place()
            value = value if bits == 32 else self.value(f"llvm.trunc {value} : i32 to i{bits}")
            self.lines.append(f"llvm.store {value}, {pointer} : i{bits}, !llvm.ptr")

    def call(self, callee, value):
        passed = self.random.choice(["%own", "%given"])
        return self.value(f"llvm.call @{callee}({value}, {passed}) : (i32, !llvm.ptr) -> i32")


def random_module(kind, random):
    """The kernel `k`, which writes one i32 for each thread."""
    names = [f"f{number}" for number in range(3)]
    functions = "\n".join(kind(random, names[:at]).text(name) for at, name in enumerate(names))
    return f"""gpu.module @m {{
{functions}
gpu.func @k(%out: memref<32xi32>) kernel {{
  %id = gpu.thread_id x
  %x = arith.index_cast %id : index to i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %zeros = llvm.alloca %one x {STRUCT} : (i32) -> !llvm.ptr
  %nothing = llvm.mlir.zero : {STRUCT}
  llvm.store %nothing, %zeros : {STRUCT}, !llvm.ptr
  %result = {kind.CALL.format(names[-1])}
  memref.store %result, %out[%id] : memref<32xi32>
  gpu.return
}} }}"""
