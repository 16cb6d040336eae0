"""The one error that people see."""


class Problem(Exception):
    """Bad input, or something that cannot be done. The message names the place, the cause and the fix.

    It is already translated, and never quotes gold.
    """
