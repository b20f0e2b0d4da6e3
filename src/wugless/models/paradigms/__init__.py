"""Each lexeme's use of its cells."""
