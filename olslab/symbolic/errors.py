"""What can stop a line from being read or decided."""


class Unreadable(ValueError):
    """A line cannot be read. The message names the cause and holds none of the user's markup.

    Attributes
    ----------
    excerpt
        The typed text with a mark under the place, or empty.
    """

    def __init__(self, message: str, text: str = "", place: int | None = None) -> None:
        self.message = message if place is None else f"At character {place + 1}: {message}"
        shown = "".join(char if char.isprintable() else " " for char in text)
        self.excerpt = shown if place is None else f"{shown}\n{' ' * place}^"
        super().__init__(f"{self.message}\n{self.excerpt}".rstrip())


class Undecided(Exception):
    """A line is outside what a method covers, or has used up its allowance of work."""
