"""
Random kernels, each as MLIR text and as Python closures that compute the same. Nothing here comes
from xgpu.

A thread touches only its own row of each buffer, except that between two barriers it may read its
neighbour's. So there is no race, even where the buffers overlap.
"""

import itertools
import operator
import random
from contextlib import contextmanager

BITS = {"index": 64, "i64": 64, "i32": 32, "i8": 8}
COLUMNS = 12
EDGES = [2**15, 2**16, 2**24, 2**30, 2**31, 2**31, 2**31, 2**32, 2**32, 2**33, 2**62, 2**63]


def signed(value, bits):
    return (value + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


# By the names of the index dialect. Those that end in "u" get their operands as unsigned numbers.
BINARY = {
    **dict.fromkeys(("divs", "divu"), quotient),
    **dict.fromkeys(("rems", "remu"), lambda a, b: a - quotient(a, b) * b),
    **dict.fromkeys(("ceildivs", "ceildivu"), lambda a, b: -(-a // b)),
    **dict.fromkeys(("shrs", "shru"), operator.rshift),
    **dict.fromkeys(("mins", "minu"), min),
    **dict.fromkeys(("maxs", "maxu"), max),
    "floordivs": operator.floordiv,
    "shl": operator.lshift,
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
}
PREDICATES = ["eq", "ne", *(sign + name for sign in "su" for name in ("lt", "le", "gt", "ge"))]


class RandomKernel:
    WIDTHS, STATEMENTS = (1, 2, 4, 5, 8, 33), 18

    def __init__(self, seed):
        self.random = rng = random.Random(seed)
        self.grid = (rng.choice([1, 2, 3]), rng.choice([1, 1, 2]), 1)
        self.block = (rng.choice(self.WIDTHS), rng.choice([1, 1, 2]), 1)
        self.rows = self.grid[0] * self.grid[1] * self.block[0] * self.block[1]
        self.is_strided = rng.random() < 0.4
        self.is_static = rng.random() < 0.4
        shape = f"{self.rows if self.is_static else '?'}x{rng.choice([COLUMNS, '?'])}"
        layout = ", strided<[?, 1], offset: ?>" * self.is_strided
        self.buffer = f"memref<{shape}xi64{layout}>"
        self.scalars = {"%n": self.number("index"), "%m": self.number("i32")}
        self.has_barriers = rng.random() < 0.4
        self.lines, self.steps, self.depth = [], [], 0
        self.types = {"%n": "index", "%m": "i32"}
        self.visible = list(self.types)
        self.columns, self.attributions = [], {"workgroup": [], "private": []}
        self.phases = [self.steps]
        self.start()
        self.checksum, self.factor = None, self.constant(1000003, "i64")
        self.statements(self.STATEMENTS)

    def number(self, type):
        rng = self.random
        small = rng.choice([0, 1, 1, 2, 3, 4, 7, 8, 16, 100, -1, -2, -5])
        edge = rng.choice(EDGES) * rng.choice([1, 1, -1]) + rng.choice([0, -1, 1, -3, -9, -40])
        return signed(rng.choice([small, small, edge]), BITS[type])

    def emit(self, text, type, compute):
        name = f"%v{len(self.types)}"
        self.types[name] = type
        self.lines.append(f"{name} = {text}")
        self.steps.append(lambda s: s.update({name: signed(compute(s), BITS.get(type, 2))}))
        if type != "i1":
            self.visible.append(name)
        return name

    def constant(self, number, type="index"):
        name = self.emit(f"arith.constant {number} : {type}", type, lambda _: number)
        self.visible.pop()
        return name

    def pick(self, type=None):
        fitting = [name for name in self.visible if type in (None, self.types[name])]
        if not fitting:
            return self.cast(self.pick(), type)
        return self.random.choice(fitting[-6:] if self.random.random() < 0.6 else fitting)

    def operand(self, type):
        is_constant = self.random.random() < 0.55
        return self.constant(self.number(type), type) if is_constant else self.pick(type)

    def binary(self, operation, a, b):
        type = self.types[a]
        modulus = 2 ** BITS[type] if operation.endswith("u") else None
        text = f"arith.{operation}i {a}, {b} : {type}"
        if type == "index" and self.random.random() < 0.2:
            text = f"index.{operation} {a}, {b}"
        function = BINARY[operation]
        if modulus:
            return self.emit(text, type, lambda s: function(s[a] % modulus, s[b] % modulus))
        return self.emit(text, type, lambda s: function(s[a], s[b]))

    def cast(self, value, type, is_signed=True):
        source = self.types[value]
        if source == type:
            return value
        if "index" in (source, type):
            op = "index_cast" if is_signed else "index_castui"
        else:
            op = "trunci" if BITS[source] > BITS[type] else "extsi" if is_signed else "extui"
        text, modulus = f"arith.{op} {value} : {source} to {type}", 2 ** BITS[source]
        return self.emit(text, type, lambda s: s[value] if is_signed else s[value] % modulus)

    def comparison(self):
        rng, a = self.random, self.pick()
        type, predicate = self.types[a], rng.choice(PREDICATES)
        b, test = self.operand(type), getattr(operator, predicate[-2:])
        modulus = 2 ** BITS[type] if predicate[0] == "u" else None
        one = self.emit(
            f"arith.cmpi {predicate}, {a}, {b} : {type}",
            "i1",
            lambda s: test(s[a] % modulus, s[b] % modulus) if modulus else test(s[a], s[b]),
        )
        self.visible += [a, a]
        if rng.random() < 0.75:
            return one
        other, name = self.comparison(), rng.choice(["and", "or"])
        text = f"arith.{name}i {one}, {other} : i1"
        return self.emit(text, "i1", lambda s: BINARY[name](s[one], s[other]))

    def start(self):
        def read(what, axis):
            return self.emit(f"gpu.{what} {axis}", "index", lambda s: s[what, axis])

        def combine(major, size, minor):
            return self.binary("add", self.binary("mul", major, size), minor)

        self.width, self.tid = read("block_dim", "x"), read("thread_id", "x")
        height = read("block_dim", "y")
        block = combine(read("block_id", "y"), read("grid_dim", "x"), read("block_id", "x"))
        line = combine(block, height, read("thread_id", "y"))
        self.row = combine(line, self.width, self.tid)
        following = self.binary("remu", self.binary("add", self.tid, self.constant(1)), self.width)
        self.neighbour = combine(line, self.width, following)
        read("global_id", "x")
        zero = self.constant(0)
        self.emit(f"memref.dim %a, {zero} : {self.buffer}", "index", lambda s: len(s["%a"]))

    def column(self):
        rng = self.random
        if self.columns and rng.random() < 0.7:
            counter, low, high = rng.choice(self.columns)
            if high - low < COLUMNS:
                shift = rng.randint(-low, COLUMNS - 1 - high)
                return self.binary("add", self.cast(counter, "index"), self.constant(shift))
        if rng.random() < 0.5:
            return self.constant(rng.randrange(3))
        return self.binary("remu", self.pick("index"), self.constant(rng.choice([2, COLUMNS])))

    def load(self, buffer, row, column):
        text = f"memref.load {buffer}[{row}, {column}] : {self.buffer}"
        return self.emit(text, "i64", lambda s: int(s[buffer][s[row], s[column]]))

    def store(self, value, buffer, column):
        row = self.row
        self.lines.append(f"memref.store {value}, {buffer}[{row}, {column}] : {self.buffer}")
        self.steps.append(lambda s: s[buffer].__setitem__((s[row], s[column]), s[value]))

    def observe(self, value):
        """Mix a value into the checksum of its region, so that a wrong one shows."""
        count, value = len(self.visible), self.cast(value, "i64")
        if self.checksum is not None:
            value = self.binary("add", self.binary("mul", self.checksum, self.factor), value)
        self.checksum = value
        del self.visible[count:]

    def statements(self, count):
        outer, self.checksum = self.checksum, None
        for _ in range(count):
            self.statement()
        column = self.constant(self.random.randrange(COLUMNS))
        self.observe(self.load("%out", self.row, column))
        self.store(self.checksum, "%out", column)
        self.checksum = outer

    def statement(self):
        kinds = self.kinds()
        self.observe(self.random.choices(list(kinds), list(kinds.values()))[0]())

    def kinds(self):
        """The statements that may come next, with their weights."""
        kinds = {self.arithmetic: 12, self.conversion: 2, self.selection: 1, self.affine: 1}
        kinds |= {self.access: 3}
        if self.depth < 2:
            kinds |= {self.guard: 1.5, self.loop: 1.5}
        if self.depth == 0 and self.has_barriers:
            kinds |= {self.exchange: 1}
        return kinds

    def arithmetic(self):
        rng, a = self.random, self.pick()
        type, operation = self.types[a], rng.choice([*BINARY, *["add", "mul", "sub"] * 4])
        if "sh" in operation:
            b = self.constant(rng.randrange(BITS[type]), type)
            if rng.random() < 0.3:
                b = self.binary("and", self.pick(type), b)
        elif "div" in operation or "rem" in operation:
            number = self.number(type)
            b = self.constant(3 if number in (0, -1) else number, type)
            if rng.random() < 0.4:
                b = self.binary("maxs", self.pick(type), self.constant(1, type))
        else:
            b = self.operand(type)
            a, b = rng.sample([a, b], 2)
        return self.binary(operation, a, b)

    def conversion(self):
        return self.cast(self.pick(), self.random.choice(list(BITS)), self.random.random() < 0.5)

    def selection(self):
        test, a = self.comparison(), self.pick()
        b = self.operand(type := self.types[a])
        text = f"arith.select {test}, {a}, {b} : {type}"
        return self.emit(text, type, lambda s: s[a] if s[test] else s[b])

    def affine(self):
        rng = self.random
        a = self.binary("rems", self.pick("index"), self.constant(rng.choice([9, 2**31, 2**40])))
        shift, divisor = rng.randint(-9, 9), rng.randint(2, 9)
        word, function = rng.choice(
            [
                ("mod", operator.mod),
                ("floordiv", operator.floordiv),
                ("ceildiv", BINARY["ceildivs"]),
            ]
        )
        text = f"affine.apply affine_map<(d) -> ((d + {shift}) {word} {divisor})>({a})"
        return self.emit(text, "index", lambda s: function(s[a] + shift, divisor))

    def access(self):
        """A store between two loads, which is what a false `noalias` gets wrong."""
        column = self.column()
        before = self.load("%a", self.row, column)
        self.store(self.cast(self.pick(), "i64"), "%b", self.random.choice([column, self.column()]))
        return self.binary("sub", before, self.load("%a", self.row, column))

    def exchange(self):
        column, seen = self.constant(self.random.randrange(3)), []
        for _ in range(2):
            self.store(self.cast(self.pick(), "i64"), "%b", column)
            self.barrier()
            seen.append(self.load(self.random.choice(["%a", "%b", "%b"]), self.neighbour, column))
            self.barrier()
        return self.binary("sub", *seen)

    def barrier(self):
        self.lines.append("gpu.barrier")
        self.steps = []
        self.phases.append(self.steps)

    @contextmanager
    def region(self):
        outer = self.steps, list(self.visible), list(self.columns)
        self.steps, self.depth = [], self.depth + 1
        yield self.steps
        (self.steps, self.visible, self.columns), self.depth = outer, self.depth - 1

    def body(self, type, carried=None):
        self.statements(self.random.randint(1, 3))
        result = self.pick(type)
        if carried and self.random.random() < 0.6:
            result = self.binary(self.random.choice(["add", "add", "sub", "xor"]), carried, result)
        self.lines.append(f"scf.yield {result} : {type}")
        return result

    def finish(self, position, header, type, compute):
        """Define the result of the op whose first line was kept free at `position`."""
        self.lines.append("}")
        name = self.emit(header, type, compute)
        self.lines[position] = self.lines.pop()
        return name

    def guard(self):
        test, type, branches = self.comparison(), self.random.choice(["index", "i32"]), []
        position = len(self.lines)
        for line in ("", "} else {"):
            self.lines.append(line)
            with self.region() as steps:
                branches.append((steps, self.body(type)))

        def compute(state):
            steps, result = branches[0 if state[test] else 1]
            return run(steps, state)[result]

        return self.finish(position, f"scf.if {test} -> ({type}) {{", type, compute)

    def loop(self):
        rng = self.random
        type, span = rng.choice(["index", "index", "index", "i32"]), rng.randint(-1, 11)
        starts = [0, 0, 0, -4, 2**31 - 300] + [2**31 - 5, 2**32 - 5, -(2**31) - 4] * (
            type == "index"
        )
        first, kind = rng.choice(starts), rng.choice(["constant", "block", "relative"])
        lower, upper = self.constant(first, type), self.constant(first + span, type)
        step = self.constant(rng.choice([1, 1, 2, 3]), type)
        if kind == "block":
            lower = self.binary("add", lower, self.cast(self.tid, type))
            step = self.cast(self.width, type)
            upper = self.constant(
                first + self.block[0] * rng.randint(0, 4) + rng.randrange(2), type
            )
        elif kind == "relative":
            lower = self.binary(
                "add", lower, self.binary("rems", self.pick(type), self.constant(50, type))
            )
            length = self.binary("remu", self.pick(type), self.constant(rng.choice([2, 12]), type))
            upper = self.binary("add", lower, rng.choice([length, self.constant(span, type)]))
        initial, position = self.pick("index"), len(self.lines)
        counter, carried = f"%i{position}", f"%c{position}"
        self.types |= {counter: type, carried: "index"}
        self.lines.append("")
        with self.region() as steps:
            self.visible += [carried, counter, counter]
            if kind == "constant" and span > 0:
                self.columns.append((counter, first, first + span - 1))
            result = self.body("index", carried)

        def compute(state):
            state[carried] = state[initial]
            for number in range(state[lower], state[upper], state[step]):
                state[counter] = number
                state[carried] = run(steps, state)[result]
            return state[carried]

        header = f"scf.for {counter} = {lower} to {upper} step {step} "
        header += f"iter_args({carried} = {initial}) -> (index) : {type} {{"
        return self.finish(position, header, "index", compute)

    def text(self, *, with_host, is_private=False):
        """The host function launches with `grid`, `block` and `scalars`, as constants."""
        buffers = ", ".join(f"{name}: {self.buffer}" for name in ("%a", "%b", "%out"))
        body, sizes = "\n".join(self.lines), (*self.grid, *self.block)
        constants = "\n".join(f"%s{i} = arith.constant {n} : index" for i, n in enumerate(sizes))
        host = f"""func.func @host({buffers}) {{
            {constants}
            %n = arith.constant {self.scalars["%n"]} : index
            %m = arith.constant {self.scalars["%m"]} : i32
            gpu.launch_func @device::@kernel blocks in (%s0, %s1, %s2) threads in (%s3, %s4, %s5)
                args({buffers}, %n: index, %m: i32)
            return
        }}"""
        listed = (f"{kind}({', '.join(each)})" for kind, each in self.attributions.items() if each)
        visibility = 'attributes {sym_visibility = "private"}' * is_private
        return f"""module attributes {{gpu.container_module}} {{
            gpu.module @device {{
                gpu.func @kernel({buffers}, %n: index, %m: i32) {" ".join(listed)}
                    kernel {visibility} {{\n{body}\ngpu.return }}
            }}
            {host * with_host}
        }}"""

    def evaluate(self, grid, block, a, b, out, n, m):
        for position in itertools.product(*map(range, grid[:2])):
            threads = []
            for thread in itertools.product(*map(range, block[:2])):
                state = {"%a": a, "%b": b, "%out": out, "%n": n, "%m": m}
                for i, axis in enumerate("xy"):
                    state["thread_id", axis], state["block_dim", axis] = thread[i], block[i]
                    state["block_id", axis], state["grid_dim", axis] = position[i], grid[i]
                    state["global_id", axis] = position[i] * block[i] + thread[i]
                threads.append(state)
            for steps in self.phases:
                for state in threads:
                    run(steps, state)


def run(steps, state):
    for step in steps:
        step(state)
    return state
