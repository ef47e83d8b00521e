"""Files in and out. ``loading`` chooses the reader; every writer goes through ``files``."""
