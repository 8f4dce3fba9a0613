"""What a script gets for `import malmo.minecraftbootstrap`. There is nothing to fetch, find or launch."""


def launch_minecraft(*_: object, **__: object) -> "list[object]":
    """Returns the processes that it started."""
    return []


def set_malmo_xsd_path(*_: object, **__: object) -> None:
    pass


download = set_malmo_xsd_path
