"""The base of every value in the model."""

import msgspec


class Value(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """Frozen, and stored as JSON by field name: a new field needs a default, and a rename needs a migration.

    Structs rather than pydantic models, which take a third of the start-up budget to import.
    """
