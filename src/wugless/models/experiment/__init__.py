"""The subjects of an artificial-grammar experiment."""
