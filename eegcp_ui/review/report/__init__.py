"""A review as one HTML file, which prints on A4, runs no script and makes no request."""

from eegcp_ui.review.report.document import Choices, html_report

__all__ = ["Choices", "html_report"]
