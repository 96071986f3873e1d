"""The scheduler and the memory model, as native code, and the events that they emit."""
