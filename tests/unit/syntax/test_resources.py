"""xDSL keeps the blobs of all modules in one table, where they must not meet."""

import pytest

import xgpu

USERS = {
    "memref": "memref.global constant @{name} : memref<1xi8> = dense_resource<{key}>",
    "llvm": "llvm.mlir.global constant @{name}(dense_resource<{key}> : tensor<1xi8>)"
    " : !llvm.array<1 x i8>",
}


def source(user, blobs, keys=None):
    users = [USERS[user].format(name=f"g{n}", key=key) for n, key in enumerate(keys or blobs)]
    entries = ", ".join(f'{key}: "0x01000000{byte:02X}"' for key, byte in blobs.items())
    metadata = f"{{-# dialect_resources: {{builtin: {{{entries}}}}} #-}}" if blobs else ""
    return "\n".join(["gpu.module @device {", *users, "}", metadata, '// last: "0x01000000FF"'])


def values(module):
    """Of each global. The text is read again, so it must hold the blobs."""
    llvm_ir = xgpu.compile(xgpu.to_text(module), "sm_90", optimize=False).llvm_ir
    return [line.partition("[1 x i8] ")[2] for line in llvm_ir.splitlines() if line[:2] == "@g"]


@pytest.mark.parametrize("user", USERS)
def test_each_module_keeps_its_own_blobs(user):
    key = f"own_{user}"
    sources = [{key: 1}, {key: 2}, {f"{key}_0": 3, key: 2}, {"last": 4}, {"last": 0xFF}]
    modules = [xgpu.parse(source(user, blobs, [*blobs, *blobs])) for blobs in sources]
    for module, blobs in zip(modules, sources, strict=True):
        expected = [f"[i8 {byte - 256 * (byte > 127)}]" for byte in blobs.values()]
        assert values(module) == 2 * expected


@pytest.mark.parametrize("user", USERS)
def test_the_same_text_prints_the_same(user):
    text = source(user, {f"same_{user}": 1}, [f"same_{user}", "__elided__"])
    first, second = (xgpu.to_text(xgpu.parse(text)) for _ in range(2))
    assert first == second
    assert f'same_{user}: "0x0100000001"' in first
    assert "<__elided__>" in first


@pytest.mark.parametrize("user", USERS)
def test_a_missing_blob_is_not_taken_from_another_module(user):
    xgpu.parse(source(user, {"missing": 1}))
    with pytest.raises(xgpu.Error, match="has 0 bytes"):
        values(xgpu.parse(source(user, {}, ["missing"])))
