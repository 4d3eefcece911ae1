"""The player and the other notebook controls. Nothing here holds algorithm logic."""
