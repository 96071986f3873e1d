"""Arguments and host code: the parts of a run that are the same on every device."""
