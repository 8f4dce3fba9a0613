"""Reading Malmo mission files. Nothing here imports Numba."""
