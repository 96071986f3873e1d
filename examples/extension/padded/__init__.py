"""The entry point. Every run of `xdsl-opt` imports it, so it imports the rest only on request."""

from importlib import import_module

from xdsl.universe import Universe

UNIVERSE = Universe(
    all_dialects={"padded": lambda: import_module("padded.dialect").PADDED},
    all_passes={"padded-drop-guards": lambda: import_module("padded.drop_guards").DropGuardsPass},
)
