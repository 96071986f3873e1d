"""Whole compilations: stages, pipelines and the cache."""
