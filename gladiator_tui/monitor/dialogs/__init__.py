"""The windows that open over the tabs."""
