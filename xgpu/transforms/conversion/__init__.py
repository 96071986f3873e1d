"""The conversion driver, which every lowering runs on."""

from .builders import (
    address_space_of,
    call_function,
    declare_function,
    index_constant,
    integer_constant,
    size_in_bytes,
    stack_allocate,
    to_address_space,
)
from .calling_convention import copy_unranked, pack_argument, unpack_argument
from .driver import ConversionPass, convert
from .memref_descriptor import MemRefDescriptor, RankedFields, UnrankedMemRefDescriptor
from .rewriter import ConversionRewriter
from .rules import Replacement, RuleSet
from .type_converter import TypeConverter, can_be_bare

__all__ = [
    "ConversionPass",
    "ConversionRewriter",
    "MemRefDescriptor",
    "RankedFields",
    "Replacement",
    "RuleSet",
    "TypeConverter",
    "UnrankedMemRefDescriptor",
    "address_space_of",
    "call_function",
    "can_be_bare",
    "convert",
    "copy_unranked",
    "declare_function",
    "index_constant",
    "integer_constant",
    "pack_argument",
    "size_in_bytes",
    "stack_allocate",
    "to_address_space",
    "unpack_argument",
]
