"""What a report is made of, for a model of your own that has findings."""

from wugless.page.document import Findings, Listing, Plot, Report, Section

__all__ = ["Findings", "Listing", "Plot", "Report", "Section"]
