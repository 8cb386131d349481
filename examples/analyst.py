"""An analyst: code looks at a table over several steps, and its plot comes back as a file.

usage: python analyst.py [PLOT.png]

The host's /usr/bin/python3 needs matplotlib. STEPS stands in for what a model would write.
"""

import pathlib
import sys

import maisbx

SALES = "month,units\nJan,120\nFeb,135\nMar,180\nApr,165\nMay,240\nJun,310\n"
STEPS = [
    "import csv\nunits = {row['month']: int(row['units']) for row in csv.DictReader(open('sales.csv'))}\nunits",
    "print('Best month:', max(units, key=units.get))",
    "import matplotlib.pyplot as plt\nplt.bar(list(units), list(units.values()))\nplt.title('Units sold')\nplt.show()",
]

plot = pathlib.Path(sys.argv[1] if len(sys.argv) > 1 else "plot.png")
with maisbx.Session() as box:
    box.write("sales.csv", SALES)
    for code in STEPS:
        result = box.python(code)
        if not result.ok:
            sys.exit(result.error.traceback if result.error else result.message)
        print(result.stdout, end="")
        for image in result.images:
            plot.write_bytes(image)
            print("Saved", plot)
