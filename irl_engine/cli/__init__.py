"""``irl-engine``. Each command is a module with ``add_arguments`` and ``execute``."""
