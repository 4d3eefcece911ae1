"""Checking what a learner writes, and asking what an algorithm will do next."""
