"""What can stop a line from being read or decided."""


class Unreadable(ValueError):
    """A line cannot be read. The message names the cause and holds none of the user's markup.

    Attributes
    ----------
    excerpt
        The typed text with a mark under the place, or empty.
    line
        Which line of an answer it is on, counting from 1; 0 if that is not known.

    Examples
    --------
    >>> print(Unreadable("this bracket is never closed.", "2 (x_i", 2))
    At character 3: this bracket is never closed.
    2 (x_i
      ^
    """

    line = 0

    def __init__(self, message: str, text: str = "", place: int | None = None) -> None:
        self.message = message if place is None else f"At character {place + 1}: {message}"
        shown = "".join(char if char.isprintable() else " " for char in text)
        self.excerpt = shown if place is None else f"{shown}\n{' ' * place}^"
        super().__init__(f"{self.message}\n{self.excerpt}".rstrip())

    def on_line(self, number: int, count: int) -> "Unreadable":
        """This error, said to be on one of `count` lines."""
        self.line = number
        if count > 1:
            self.message = f"Line {number}. {self.message}"
        return self


class ReadingError(Exception):
    """A message and its place, on the way out of the reader to become an `Unreadable`."""

    def __init__(self, message: str, place: int) -> None:
        super().__init__(message)
        self.message, self.place = message, place


class Undecided(Exception):
    """A line is outside what a method covers, or has used up its allowance of work."""
