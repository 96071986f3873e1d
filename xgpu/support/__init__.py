"""Code that every layer uses: errors, integers, the worker process and the display hook."""
