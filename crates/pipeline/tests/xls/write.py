"""Writes the xls files of the tests into the current directory. Needs xlwt."""

from datetime import datetime

import xlwt


def write_workbook(name: str, rows: list[list[object]], first_row: int = 0) -> None:
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("表")
    for row, values in enumerate(rows, first_row):
        for column, value in enumerate(values):
            style = xlwt.easyxf(num_format_str="yyyy/m/d h:mm") if isinstance(value, datetime) else xlwt.Style.default_style
            sheet.write(row, column, value, style)
    workbook.save(f"{name}.xls")


write_workbook("edges", [["source", "target"], ["p", "a"], ["q", "b"]])
write_workbook("labels", [["user", "area"], ["a", 13101], ["b", 27127]], first_row=2)
write_workbook("population", [["単位：千人"], ["市区町村", "総人口"], ["函館市", 250], ["福井市", 260.5]])
write_workbook(
    "posts",
    [["user", "area", "text", "time"], ["a", "13113", "渋谷なう", datetime(2011, 3, 11, 14, 46)], ["b", "", "こわい", datetime(2011, 3, 11, 15)]],
)
