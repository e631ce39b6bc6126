import pkgutil
from importlib import import_module


def discover[T](package: str, kind: type[T]) -> list[T]:
    """Every module-level instance of `kind` in a package, so that adding one takes one new file."""
    names = [module.name for module in pkgutil.iter_modules(import_module(package).__path__)]
    modules = [import_module(f"{package}.{name}") for name in sorted(names)]
    found = {id(value): value for module in modules for value in vars(module).values()}
    return [value for value in found.values() if isinstance(value, kind)]
