"""What people read: the page, the workbook and the closing text, all from the published marts."""

from afterspot.report.closing import headlines
from afterspot.report.write import write_reports

__all__ = ["headlines", "write_reports"]
