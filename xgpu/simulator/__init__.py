"""A GPU on the CPU: runs lowered NVVM and ROCDL code."""
