"""Sees to it that no key of a dict is dropped on the way to the library."""

import collections.abc
import difflib
import typing


def convert(value: typing.Any, struct: typing.Any, layers: typing.List[str], where: str) -> typing.Any:
    """Gives `value` with a `struct` for each dict inside `layers`, a list of "array" and "map".

    A value of another shape is left for jsii's own type checks.
    """
    if not layers:
        return _from_dict(value, struct, where) if isinstance(value, collections.abc.Mapping) else value
    if layers[0] == "array" and isinstance(value, (list, tuple)):
        return [convert(item, struct, layers[1:], f"{where}[{index}]") for index, item in enumerate(value)]
    if layers[0] == "map" and isinstance(value, collections.abc.Mapping):
        return {key: convert(item, struct, layers[1:], f"{where}[{key!r}]") for key, item in value.items()}
    return value


def refuse_none(value: typing.Any, where: str) -> None:
    """Raises an error for a None in a dict, at any depth of free-form data."""
    if isinstance(value, collections.abc.Mapping):
        for key, item in value.items():
            if item is None:
                raise TypeError(
                    f"{where}[{key!r}] is None, which jsii would drop; "
                    "write Token.null_value() for a null, or leave the key out"
                )
            refuse_none(item, f"{where}[{key!r}]")
    elif isinstance(value, (list, tuple)):
        for index, item in enumerate(value):
            refuse_none(item, f"{where}[{index}]")


def _from_dict(value: typing.Mapping[typing.Any, typing.Any], struct: typing.Any, where: str) -> typing.Any:
    camel_names = struct.__jsii_name_mapping__
    names = {spelling: name for name, camel in camel_names.items() for spelling in (name, camel)}
    arguments = {}
    for key, item in value.items():
        if key not in names:
            close = difflib.get_close_matches(str(key).lower(), camel_names, n=1)
            fix = f"did you mean {close[0]!r}?" if close else f"use one of {', '.join(sorted(camel_names))}"
            raise TypeError(f"{where}: {struct.__name__} has no field {key!r}; {fix}")
        name = names[key]
        if name in arguments:
            raise TypeError(f"{where}: {name!r} and {camel_names[name]!r} are the same field; give only one")
        arguments[name] = item
    try:
        return struct(**arguments)
    except TypeError as error:
        raise TypeError(f"{where}: {error}") from None
