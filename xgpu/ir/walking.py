"""A faster walk than xDSL's, whose nested generators cost more the deeper an op is."""

from xdsl.ir import Operation, Region


def all_ops(root: Operation | Region) -> list[Operation]:
    """The ops of `root.walk()`, in its order."""
    found = [root] if isinstance(root, Operation) else []

    def add(region: Region) -> None:
        for block in region.blocks:
            op = block.first_op
            while op is not None:
                found.append(op)
                for inner in op.regions:
                    add(inner)
                op = op.next_op

    for region in root.regions if isinstance(root, Operation) else (root,):
        add(region)
    return found
