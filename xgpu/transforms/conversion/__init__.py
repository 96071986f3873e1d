"""The conversion driver, which every lowering runs on."""

from .builders import (
    address_space_of,
    bitcast,
    call_function,
    declare_function,
    fields_of,
    host_string,
    index_constant,
    integer_cast,
    integer_constant,
    resize,
    size_in_bytes,
    stack_allocate,
    struct_from,
    to_address_space,
)
from .calling_convention import copy_unranked, pack_argument, unpack_argument
from .driver import ConversionPass, convert
from .memref_descriptor import MemRefDescriptor, RankedFields, UnrankedMemRefDescriptor
from .rewriter import ConversionRewriter
from .rules import Replacement, RuleSet, RulesOnDemand
from .type_converter import TypeConverter, can_be_bare
from .user_rules import ForeignRules, Patterns, extension_rules
from .user_types import UserTypes

__all__ = [
    "ConversionPass",
    "ConversionRewriter",
    "ForeignRules",
    "MemRefDescriptor",
    "Patterns",
    "RankedFields",
    "Replacement",
    "RuleSet",
    "RulesOnDemand",
    "TypeConverter",
    "UnrankedMemRefDescriptor",
    "UserTypes",
    "address_space_of",
    "bitcast",
    "call_function",
    "can_be_bare",
    "convert",
    "copy_unranked",
    "declare_function",
    "extension_rules",
    "fields_of",
    "host_string",
    "index_constant",
    "integer_cast",
    "integer_constant",
    "pack_argument",
    "resize",
    "size_in_bytes",
    "stack_allocate",
    "struct_from",
    "to_address_space",
    "unpack_argument",
]
