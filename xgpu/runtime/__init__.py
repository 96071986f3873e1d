"""Arguments and host code: what a run needs whichever device it is on."""
