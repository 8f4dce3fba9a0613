"""Neural networks that were trained elsewhere, and play in compiled code."""
