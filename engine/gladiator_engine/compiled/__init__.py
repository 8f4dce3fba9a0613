"""What compiled code is built from: records, decorators, angles and random numbers."""
