"""Facts about IR that several passes ask for."""
