"""xDSL's printer, which `str(module)` uses, prints properties in the order of their dict."""

import xgpu


def test_the_order_of_parsed_properties_does_not_depend_on_hashes():
    module = xgpu.parse("""func.func @f(%p: !llvm.ptr<3>, %v: i32) {
      nvvm.stmatrix %p, %v {
        shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>,
        layout = #nvvm.mma_layout<row>,
        eltType = #nvvm.ld_st_matrix_elt_type<b16>
      } : !llvm.ptr<3>, i32
      return
    }""")
    text = str(module)
    assert text.index("eltType =") < text.index("layout =") < text.index("shape =")
