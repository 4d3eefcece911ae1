"""Figures of states and results. Nothing here uses pyplot or widgets."""
