"""The lowerings that NVVM and ROCDL have in common."""
