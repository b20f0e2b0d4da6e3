"""What is particular to Russian. The dictionary comes with the extra ``russian``."""
