"""Random kernels that also have what the tuning passes, versioning and reciprocals work on."""

from optimize.random_kernels import COLUMNS, RandomKernel, run

MOST_TRIPS = 4


class TunableKernel(RandomKernel):
    WIDTHS, STATEMENTS = (2, 4, 6, 8, 33), 7

    def __init__(self, seed):
        self.shared = {}
        """Workgroup memory. Blocks are evaluated one after another, so one serves them all."""
        super().__init__(seed)

    def start(self):
        super().start()
        self.has_barriers = self.random.random() < 0.65
        y = self.emit("gpu.thread_id y", "index", lambda s: s["thread_id", "y"])
        line = self.binary("mul", y, self.width)
        following = self.binary("remu", self.binary("add", self.tid, self.constant(1)), self.width)
        self.place, self.next_place = (self.binary("add", line, x) for x in (self.tid, following))

    def kinds(self):
        kinds = super().kinds() | {self.stash: 2, self.access: 5}
        if self.depth == 0:
            kinds |= {self.dividing_loop: 4}
        if self.depth == 0 and self.has_barriers:
            kinds |= {self.tiled_loop: 7, self.reduction: 2}
        return kinds

    def attribution(self, kind, shape):
        name = f"%{kind}{len(self.attributions[kind])}"
        type = f"memref<{shape}xi64, #gpu.address_space<{kind}>>"
        self.attributions[kind].append(f"{name}: {type}")
        return name, type

    def stash(self):
        """Two values pass through private memory."""
        name, type = self.attribution("private", 2)
        values = [self.cast(self.pick(), "i64") for _ in range(2)]
        for position, value in enumerate(values):
            self.lines.append(f"memref.store {value}, {name}[{self.constant(position)}] : {type}")
        which = self.binary("remu", self.pick("index"), self.constant(2))
        text = f"memref.load {name}[{which}] : {type}"
        return self.emit(text, "i64", lambda s: s[values[s[which]]])

    def reduction(self):
        value, key = self.cast(self.pick(), "i32"), object()
        self.steps.append(lambda s: self.shared.update({(key, s[self.place]): s[value]}))
        self.phases.append(steps := [])
        self.steps, threads = steps, self.block[0] * self.block[1]
        text = f"gpu.all_reduce add {value} {{}} : (i32) -> i32"
        return self.emit(text, "i32", lambda _: sum(self.shared[key, n] for n in range(threads)))

    def open_loop(self, lower, upper, step, initial=None):
        """Starts an `scf.for`, which carries an i64 if it has an initial one."""
        counter, carried = (f"%{letter}{len(self.lines)}" for letter in "ic")
        self.types |= {counter: "index", carried: "i64"}
        header = f"scf.for {counter} = {lower} to {upper} step {step}"
        self.lines.append(
            header + f" iter_args({carried} = {initial}) -> (i64)" * bool(initial) + "{"
        )
        return len(self.lines) - 1, counter, carried

    def close_loop(self, position, result, compute):
        self.lines.append(f"scf.yield {result} : i64")
        return self.finish(position, self.lines[position], "i64", compute)

    def dividing_loop(self):
        rng, type = self.random, self.random.choice(["index", "index", "i64", "i32"])
        divisor = self.cast(rng.choice([self.pick(), "%n", "%m"]), type)
        operation = rng.choice(["divs", "divu", "rems", "remu"])
        # Neither 0 nor -1, but of either sign.
        divisor = self.binary(
            "and", self.binary("or", divisor, self.constant(2, type)), self.constant(-5, type)
        )
        start, stride = self.operand(type), self.operand(type)
        initial, trips = self.cast(self.pick(), "i64"), rng.randint(2, 40)
        bounds = [self.constant(each) for each in (0, trips, 1)]
        position, counter, carried = self.open_loop(*bounds, initial)
        with self.region() as steps:
            moved = self.binary("add", start, self.binary("mul", self.cast(counter, type), stride))
            found = self.cast(self.binary(operation, moved, divisor), "i64")
            result = self.binary("add", self.binary("mul", carried, self.factor), found)

        def compute(state):
            state[carried] = state[initial]
            for state[counter] in range(trips):
                state[carried] = run(steps, state)[result]
            return state[carried]

        return self.close_loop(position, result, compute)

    def tiled_loop(self):
        """Each trip loads a tile, and then reads the row of it that a neighbour has stored."""
        rng = self.random
        width, leads, step = rng.choice([1, 2, 3, 4, 4]), rng.random() < 0.4, rng.choice([1, 2, 3])
        tile, type = self.attribution("workgroup", f"{self.block[0] * self.block[1]}x{width}")
        lower = rng.choice(
            [self.constant(rng.randrange(3)), self.binary("and", "%n", self.constant(3))]
        )
        block = self.emit("gpu.block_id x", "index", lambda s: s["block_id", "x"])
        trips = rng.choice([self.constant(rng.randint(0, 99)), "%n", block])
        trips = self.binary("remu", trips, self.constant(MOST_TRIPS + 1))
        upper = self.binary("add", lower, self.binary("mul", trips, stride := self.constant(step)))
        initial = self.cast(self.pick(), "i64")
        position, counter, carried = self.open_loop(lower, upper, stride, initial)
        self.lines += ["gpu.barrier"] * leads
        with self.region() as filling:
            self.fill(tile, type, width, counter, self.neighbour if leads else self.row)
        self.lines.append("gpu.barrier")
        with self.region() as reading:
            self.visible += [carried, counter]
            column = self.binary("remu", self.pick("index"), self.constant(width))
            text = f"memref.load {tile}[{self.next_place}, {column}] : {type}"
            seen = self.emit(
                text, "i64", lambda s: self.shared[tile, s[self.next_place], s[column]]
            )
            result = self.binary("add", self.binary("mul", carried, self.factor), seen)
            result = self.binary("xor", result, self.cast(self.arithmetic(), "i64"))
        self.lines += ["gpu.barrier"] * (not leads)

        def fill(state):
            if state[counter] < state[upper]:
                run(filling, state)

        def read(state):
            if state[counter] < state[upper]:
                state[carried] = run(reading, state)[result]
            state[counter] += step

        self.steps.append(lambda s: s.update({counter: s[lower], carried: s[initial]}))
        self.steps = []
        self.phases += [*[[fill], [read]] * MOST_TRIPS, self.steps]
        return self.close_loop(position, result, lambda s: s[carried])

    def fill(self, tile, type, width, counter, row):
        rng = self.random
        start = self.binary("remu", counter, self.constant(3))
        _, column, _ = self.open_loop(*(self.constant(each) for each in (0, width, 1)))
        with self.region() as steps:
            source = self.binary(
                "remu", self.binary("add", counter, column), self.constant(COLUMNS)
            )
            if rng.random() < 0.5:
                source = self.binary("add", self.binary("mul", start, self.constant(4)), column)
            value = self.load(rng.choice(["%a", "%b"]), row, source)
            if rng.random() < 0.3:
                value = self.binary("xor", value, self.cast(counter, "i64"))
            self.lines += [f"memref.store {value}, {tile}[{self.place}, {column}] : {type}", "}"]

        def store(state):
            for state[column] in range(width):
                self.shared[tile, state[self.place], state[column]] = run(steps, state)[value]

        self.steps.append(store)
