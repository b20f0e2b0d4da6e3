"""The HTML page and the style of plots. It knows no model."""
