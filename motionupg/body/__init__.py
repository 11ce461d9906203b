"""Geometry of the human body: arrays in, arrays out."""
