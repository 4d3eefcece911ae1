"""Stepwise algorithms: arrays in, states out. Nothing here draws."""
