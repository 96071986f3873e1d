"""Named ops that slide a window over their first input: convolutions and poolings."""

from collections.abc import Sequence

from typing_extensions import override
from xdsl.dialects.builtin import DenseIntElementsAttr
from xdsl.dialects.linalg import ops as stock
from xdsl.ir import SSAValue
from xdsl.ir.affine import AffineExpr
from xdsl.irdl import opt_prop_def

from xgpu.dialects.utils import require
from xgpu.xdsl_ext.builtin import affine_algebra as algebra

from .named import NamedOp
from .products import ProductOp
from .scalars import Scalars

__all__ = [
    "Conv1DNcwFcwOp",
    "Conv1DNwcWcfOp",
    "Conv1DOp",
    "Conv2DNchwFchwOp",
    "Conv2DNchwFchwQOp",
    "Conv2DNgchwFgchwOp",
    "Conv2DNgchwGfchwOp",
    "Conv2DNgchwGfchwQOp",
    "Conv2DNhwcFhwcQOp",
    "Conv2DNhwcHwcfQOp",
    "Conv2DNhwc_FhwcOp",
    "Conv2DNhwc_HwcfOp",
    "Conv2DNhwgcGfhwcOp",
    "Conv2DNhwgcGfhwcQOp",
    "Conv2DOp",
    "Conv3DNcdhwFcdhwOp",
    "Conv3DNdhwcDhwcfOp",
    "Conv3DNdhwcDhwcfQOp",
    "Conv3DOp",
    "DepthwiseConv1DNcwCwOp",
    "DepthwiseConv1DNwcWcOp",
    "DepthwiseConv1DNwcWcmOp",
    "DepthwiseConv2DNchwChwOp",
    "DepthwiseConv2DNhwcHwcOp",
    "DepthwiseConv2DNhwcHwcQOp",
    "DepthwiseConv2DNhwcHwcmOp",
    "DepthwiseConv2DNhwcHwcmQOp",
    "DepthwiseConv3DNcdhwCdhwOp",
    "DepthwiseConv3DNdhwcDhwcOp",
    "DepthwiseConv3DNdhwcDhwcmOp",
    "PoolingNchwMaxOp",
    "PoolingNchwSumOp",
    "PoolingNcwMaxOp",
    "PoolingNcwSumOp",
    "PoolingNdhwcMaxOp",
    "PoolingNdhwcMinOp",
    "PoolingNdhwcSumOp",
    "PoolingNhwcMaxOp",
    "PoolingNhwcMaxUnsignedOp",
    "PoolingNhwcMinOp",
    "PoolingNhwcMinUnsignedOp",
    "PoolingNhwcSumOp",
    "PoolingNwcMaxOp",
    "PoolingNwcMaxUnsignedOp",
    "PoolingNwcMinOp",
    "PoolingNwcMinUnsignedOp",
    "PoolingNwcSumOp",
]


class _WindowOp(NamedOp):
    """In its form, `H` counts within the window that starts at `h` of the first input."""

    strides = opt_prop_def(DenseIntElementsAttr)
    dilations = opt_prop_def(DenseIntElementsAttr)

    @override
    def subscript(self, letter: str, operand: int) -> AffineExpr:
        start, axes = super().subscript(letter, operand), [c for c in self.LOOPS if c.isupper()]
        if operand or (within := letter.upper()) not in axes:
            return start
        stride, dilation = (
            _factors(each, len(axes))[axes.index(within)] for each in (self.strides, self.dilations)
        )
        offset = super().subscript(within, operand)
        return algebra.add(algebra.mul(start, stride), algebra.mul(offset, dilation))


def _factors(stated: DenseIntElementsAttr | None, count: int) -> Sequence[int]:
    factors = [1] * count if stated is None else stated.get_values()
    require(len(factors) == count, f"needs {count} strides and {count} dilations")
    return factors


class _ConvolutionOp(_WindowOp, ProductOp):
    """Adds the product of each window and the second input."""


class _PoolingOp(_WindowOp):
    """Reduces each window, whose size is that of the second input."""

    @override
    def compute(self, scalars: Scalars, inputs: Sequence[SSAValue], output: SSAValue) -> SSAValue:
        return scalars.apply(self.FUNCTION, output, scalars.cast(inputs[0], output.type))


class Conv1DOp(_ConvolutionOp, op="linalg.conv_1d", form="w,W->w"): ...


class Conv2DOp(_ConvolutionOp, op="linalg.conv_2d", form="hw,HW->hw"): ...


class Conv3DOp(_ConvolutionOp, op="linalg.conv_3d", form="dhw,DHW->dhw"): ...


class Conv1DNcwFcwOp(_ConvolutionOp, op="linalg.conv_1d_ncw_fcw", form="ncw,fcW->nfw"): ...


class Conv1DNwcWcfOp(_ConvolutionOp, op="linalg.conv_1d_nwc_wcf", form="nwc,Wcf->nwf"): ...


class Conv2DNchwFchwOp(_ConvolutionOp, stock.Conv2DNchwFchwOp, form="nchw,fcHW->nfhw"): ...


class Conv2DNchwFchwQOp(
    _ConvolutionOp, op="linalg.conv_2d_nchw_fchw_q", form="nchw,fcHW,,->nfhw"
): ...


class Conv2DNgchwFgchwOp(_ConvolutionOp, stock.Conv2DNgchwFgchwOp, form="ngchw,fgcHW->ngfhw"): ...


class Conv2DNgchwGfchwOp(_ConvolutionOp, stock.Conv2DNgchwGfchwOp, form="ngchw,gfcHW->ngfhw"): ...


class Conv2DNgchwGfchwQOp(
    _ConvolutionOp, op="linalg.conv_2d_ngchw_gfchw_q", form="ngchw,gfcHW,,->ngfhw"
): ...


class Conv2DNhwc_FhwcOp(_ConvolutionOp, stock.Conv2DNhwc_FhwcOp, form="nhwc,fHWc->nhwf"): ...


class Conv2DNhwcFhwcQOp(
    _ConvolutionOp, op="linalg.conv_2d_nhwc_fhwc_q", form="nhwc,fHWc,,->nhwf"
): ...


class Conv2DNhwc_HwcfOp(_ConvolutionOp, stock.Conv2DNhwc_HwcfOp, form="nhwc,HWcf->nhwf"): ...


class Conv2DNhwcHwcfQOp(
    _ConvolutionOp, op="linalg.conv_2d_nhwc_hwcf_q", form="nhwc,HWcf,,->nhwf"
): ...


class Conv2DNhwgcGfhwcOp(_ConvolutionOp, stock.Conv2DNhwgcGfhwcOp, form="nhwgc,gfHWc->nhwgf"): ...


class Conv2DNhwgcGfhwcQOp(
    _ConvolutionOp, op="linalg.conv_2d_nhwgc_gfhwc_q", form="nhwgc,gfHWc,,->nhwgf"
): ...


class Conv3DNcdhwFcdhwOp(
    _ConvolutionOp, op="linalg.conv_3d_ncdhw_fcdhw", form="ncdhw,fcDHW->nfdhw"
): ...


class Conv3DNdhwcDhwcfOp(
    _ConvolutionOp, op="linalg.conv_3d_ndhwc_dhwcf", form="ndhwc,DHWcf->ndhwf"
): ...


class Conv3DNdhwcDhwcfQOp(
    _ConvolutionOp, op="linalg.conv_3d_ndhwc_dhwcf_q", form="ndhwc,DHWcf,,->ndhwf"
): ...


class DepthwiseConv1DNcwCwOp(
    _ConvolutionOp, op="linalg.depthwise_conv_1d_ncw_cw", form="ncw,cW->ncw", loops="nwcW"
): ...


class DepthwiseConv1DNwcWcOp(
    _ConvolutionOp, op="linalg.depthwise_conv_1d_nwc_wc", form="nwc,Wc->nwc"
): ...


class DepthwiseConv1DNwcWcmOp(
    _ConvolutionOp, op="linalg.depthwise_conv_1d_nwc_wcm", form="nwc,Wcm->nwcm"
): ...


class DepthwiseConv2DNchwChwOp(
    _ConvolutionOp, op="linalg.depthwise_conv_2d_nchw_chw", form="nchw,cHW->nchw", loops="nhwcHW"
): ...


class DepthwiseConv2DNhwcHwcOp(
    _ConvolutionOp, op="linalg.depthwise_conv_2d_nhwc_hwc", form="nhwc,HWc->nhwc"
): ...


class DepthwiseConv2DNhwcHwcQOp(
    _ConvolutionOp, op="linalg.depthwise_conv_2d_nhwc_hwc_q", form="nhwc,HWc,,->nhwc"
): ...


class DepthwiseConv2DNhwcHwcmOp(
    _ConvolutionOp, op="linalg.depthwise_conv_2d_nhwc_hwcm", form="nhwc,HWcm->nhwcm"
): ...


class DepthwiseConv2DNhwcHwcmQOp(
    _ConvolutionOp, op="linalg.depthwise_conv_2d_nhwc_hwcm_q", form="nhwc,HWcm,,->nhwcm"
): ...


class DepthwiseConv3DNcdhwCdhwOp(
    _ConvolutionOp,
    op="linalg.depthwise_conv_3d_ncdhw_cdhw",
    form="ncdhw,cDHW->ncdhw",
    loops="ndhwDHWc",
): ...


class DepthwiseConv3DNdhwcDhwcOp(
    _ConvolutionOp,
    op="linalg.depthwise_conv_3d_ndhwc_dhwc",
    form="ndhwc,DHWc->ndhwc",
    loops="ndhwDHWc",
): ...


class DepthwiseConv3DNdhwcDhwcmOp(
    _ConvolutionOp,
    op="linalg.depthwise_conv_3d_ndhwc_dhwcm",
    form="ndhwc,DHWcm->ndhwcm",
    loops="ndhwmDHWc",
): ...


class PoolingNchwMaxOp(
    _PoolingOp, stock.PoolingNchwMaxOp, form="nchw,HW->nchw", function="max_signed"
): ...


class PoolingNchwSumOp(
    _PoolingOp, op="linalg.pooling_nchw_sum", form="nchw,HW->nchw", function="add"
): ...


class PoolingNcwMaxOp(
    _PoolingOp, op="linalg.pooling_ncw_max", form="ncw,W->ncw", function="max_signed"
): ...


class PoolingNcwSumOp(
    _PoolingOp, op="linalg.pooling_ncw_sum", form="ncw,W->ncw", function="add"
): ...


class PoolingNdhwcMaxOp(
    _PoolingOp, op="linalg.pooling_ndhwc_max", form="ndhwc,DHW->ndhwc", function="max_signed"
): ...


class PoolingNdhwcMinOp(
    _PoolingOp, op="linalg.pooling_ndhwc_min", form="ndhwc,DHW->ndhwc", function="min_signed"
): ...


class PoolingNdhwcSumOp(
    _PoolingOp, op="linalg.pooling_ndhwc_sum", form="ndhwc,DHW->ndhwc", function="add"
): ...


class PoolingNhwcMaxOp(
    _PoolingOp, op="linalg.pooling_nhwc_max", form="nhwc,HW->nhwc", function="max_signed"
): ...


class PoolingNhwcMaxUnsignedOp(
    _PoolingOp, op="linalg.pooling_nhwc_max_unsigned", form="nhwc,HW->nhwc", function="max_unsigned"
): ...


class PoolingNhwcMinOp(
    _PoolingOp, op="linalg.pooling_nhwc_min", form="nhwc,HW->nhwc", function="min_signed"
): ...


class PoolingNhwcMinUnsignedOp(
    _PoolingOp, op="linalg.pooling_nhwc_min_unsigned", form="nhwc,HW->nhwc", function="min_unsigned"
): ...


class PoolingNhwcSumOp(
    _PoolingOp, op="linalg.pooling_nhwc_sum", form="nhwc,HW->nhwc", function="add"
): ...


class PoolingNwcMaxOp(
    _PoolingOp, op="linalg.pooling_nwc_max", form="nwc,W->nwc", function="max_signed"
): ...


class PoolingNwcMaxUnsignedOp(
    _PoolingOp, op="linalg.pooling_nwc_max_unsigned", form="nwc,W->nwc", function="max_unsigned"
): ...


class PoolingNwcMinOp(
    _PoolingOp, op="linalg.pooling_nwc_min", form="nwc,W->nwc", function="min_signed"
): ...


class PoolingNwcMinUnsignedOp(
    _PoolingOp, op="linalg.pooling_nwc_min_unsigned", form="nwc,W->nwc", function="min_unsigned"
): ...


class PoolingNwcSumOp(
    _PoolingOp, op="linalg.pooling_nwc_sum", form="nwc,W->nwc", function="add"
): ...
