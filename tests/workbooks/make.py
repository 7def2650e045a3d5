"""Writes the workbooks beside it. It needs pandas, openpyxl, odfpy and xlwt."""

import datetime
from pathlib import Path

import pandas as pd
import xlwt

HERE = Path(__file__).parent
SHEETS = {
    "Notes": [["Prices are made up."]],
    "Prices": [
        ["Daily prices", None, None],
        [None, None, None],
        ["Date", "Close", "Remark"],
        [datetime.datetime(2024, 1, 2), 100.125, "first, with a comma"],
        [datetime.datetime(2024, 2, 1), 110.125, None],
        [datetime.datetime(2024, 3, 1), 120.375, "two\nlines"],
    ],
}

for ending in ["xlsx", "ods"]:
    with pd.ExcelWriter(HERE / f"prices.{ending}") as writer:
        for name, rows in SHEETS.items():
            pd.DataFrame(rows).to_excel(writer, sheet_name=name, header=False, index=False)

book = xlwt.Workbook()
as_date = xlwt.easyxf(num_format_str="DD/MM/YY")
for name, rows in SHEETS.items():
    sheet = book.add_sheet(name)
    for row, cells in enumerate(rows):
        for column, value in enumerate(cells):
            sheet.write(row, column, value, *[as_date] * isinstance(value, datetime.datetime))
book.save(HERE / "prices.xls")
