"""NVIDIA's asynchronous operations, as native code that only the images which use them have."""
