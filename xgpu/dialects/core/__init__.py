"""xDSL's core dialects, with the ops that it lacks or gets wrong replaced."""
