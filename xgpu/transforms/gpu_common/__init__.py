"""What lowering to NVVM and to ROCDL have in common."""
