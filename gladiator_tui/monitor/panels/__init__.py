"""One panel a file. `base.py` says how to add one."""
