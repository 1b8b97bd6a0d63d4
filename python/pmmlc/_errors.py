"""The exceptions. The native module raises them by name."""

# A traceback goes to the terminal, which text from a file must not drive.
_SPELLED_OUT = {code: f"\\x{code:02x}" for code in (*range(0x20), *range(0x7F, 0xA0)) if chr(code) not in "\t\n"}


class Error(ValueError):
    """A fault in a model, in data or in a request. `line` and `column` count from 1, and are 0 if unknown."""

    __module__ = "pmmlc"

    def __init__(self, message: str, code: str = "", file: str = "", line: int = 0, column: int = 0) -> None:
        super().__init__(message.translate(_SPELLED_OUT))
        self.code, self.file, self.line, self.column = code, file, line, column


class UnsupportedError(Error):
    """Valid input of a kind that pmmlc does not support."""

    __module__ = "pmmlc"


class RefusedRowError(Error):
    """A row that the model will not score. `row` counts from 0; `value` is the offending input, as text."""

    __module__ = "pmmlc"

    def __init__(self, row: int, field: str, value: str, reason: str) -> None:
        super().__init__(f"row {row}: {reason}", "refused-row")
        self.row, self.field, self.value, self.reason = row, field, value, reason

    def __reduce__(self) -> tuple[type, tuple[int, str, str, str], dict[str, object]]:
        return type(self), (self.row, self.field, self.value, self.reason), self.__dict__
