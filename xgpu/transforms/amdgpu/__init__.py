"""Passes that make, expand or simplify ops of the amdgpu dialect before it is lowered."""
