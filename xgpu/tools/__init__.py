"""Command lines, and the xdsl-opt plug-in."""
