"""Turns numbers into lines of coloured text. Nothing here is a widget."""
