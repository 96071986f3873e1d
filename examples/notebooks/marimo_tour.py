"""xgpu in marimo: `marimo edit examples/notebooks/marimo_tour.py`."""

import marimo

app = marimo.App(width="medium")


@app.cell
def _():
    import marimo as mo

    import xgpu
    from xgpu.notebook import source_view

    target = mo.ui.dropdown(["sm_90", "gfx942", "gfx1100"], value="gfx942", label="Target")
    target
    return source_view, target, xgpu


@app.cell
def _(xgpu):
    module = xgpu.parse("""
    gpu.module @kernels {
      gpu.func @square(%x: memref<64xf32>) kernel {
        %i = gpu.thread_id x
        %value = memref.load %x[%i] : memref<64xf32>
        %square = arith.mulf %value, %value : f32
        memref.store %square, %x[%i] : memref<64xf32>
        gpu.return
      }
    }""")
    module
    return (module,)


@app.cell
def _(module, source_view, target):
    source_view(module, target.value)
    return


@app.cell
def _(module, target, xgpu):
    xgpu.pipeline(target.value).trace(module)
    return


@app.cell
def _(module, target, xgpu):
    xgpu.compile(module, target.value)
    return


if __name__ == "__main__":
    app.run()
