"""Sends a program to another process, and then anything that refers to it, either way."""

from __future__ import annotations

import io
import pickle
from typing import Any

from rulewright import model
from rulewright.diagnostics import Source
from rulewright.load.program import Program

# These are told apart by identity, and link a ruleset into a web too long to follow by recursion.
_NUMBERED = (model.Declaration, model.Variable, model.Choose, Source)
_PRIMITIVES = {
    each.name: each for each in vars(model).values() if isinstance(each, model.Primitive)
}


class Shipment:
    """One end of the line. Each has a program of its own, and the same numbers for its parts."""

    def __init__(self, program: Program | None = None) -> None:
        self._program = program
        self._parts: list[object] = []
        self._numbers: dict[int, int] = {}  # by `id`
        self._is_open = True  # to new parts, which only the first message has

    def packed_program(self) -> bytes:
        assert self._program
        pickler = self._pickler(packed := io.BytesIO())
        pickler.dump(self._program.makings)
        for part in self._parts:  # which grows meanwhile
            pickler.dump(vars(part))
        self._is_open = False
        return packed.getvalue()

    def unpack_program(self, packed: bytes) -> None:
        unpickler = self._unpickler(packed)
        makings = unpickler.load()
        for part in self._parts:
            vars(part).update(unpickler.load())
        self._program, self._is_open = Program(*makings), False

    def packed(self, value: object) -> bytes:
        self._pickler(packed := io.BytesIO()).dump(value)
        return packed.getvalue()

    def unpacked(self, packed: bytes) -> Any:
        return self._unpickler(packed).load()

    def _pickler(self, file: io.BytesIO) -> pickle.Pickler:
        pickler = type("Packer", (pickle.Pickler,), {"persistent_id": self._reference})
        return pickler(file, pickle.HIGHEST_PROTOCOL)  # type: ignore[no-any-return]

    def _unpickler(self, packed: bytes) -> pickle.Unpickler:
        unpickler = type("Unpacker", (pickle.Unpickler,), {"persistent_load": self._referent})
        return unpickler(io.BytesIO(packed))  # type: ignore[no-any-return]

    def _reference(self, value: object) -> tuple[object, ...] | None:
        if isinstance(value, _NUMBERED):
            if self._is_open and id(value) not in self._numbers:
                self._number(value)
            number = self._numbers.get(id(value))
            return None if number is None else ("part", number, type(value))
        if isinstance(value, model.Primitive):
            return "primitive", value.name
        if isinstance(value, model.Function):
            return "function", value.name
        if isinstance(value, Program):
            if value is not self._program:
                raise pickle.PicklingError("This belongs to another program.")
            return ("program",)
        if isinstance(value, type) and self._program:
            # A ruleset's classes can't be imported.
            is_ours = vars(self._program.module).get(value.__name__) is value
            return ("class", value.__name__) if is_ours and not self._is_open else None
        return None

    def _referent(self, reference: tuple[Any, ...]) -> object:
        match reference:
            case "part", number, sort:
                if number == len(self._parts):
                    self._number(object.__new__(sort))
                return self._parts[number]
            case "primitive", name:
                return _PRIMITIVES[name]
            case "function", name:
                return model.Function[name]
            case "class", name if self._program:
                return vars(self._program.module)[name]
        return self._program

    def _number(self, part: object) -> None:
        self._numbers[id(part)] = len(self._parts)
        self._parts.append(part)
