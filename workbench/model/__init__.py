"""The product's words as frozen types. No I/O."""
