"""Segmenting images by composing the algorithms."""
