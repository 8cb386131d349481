"""Makes a temporary file, saves a plot beside itself, and writes to the volume at /data."""

import shutil
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt

with tempfile.NamedTemporaryFile("w+") as numbers:
    print(1, 4, 9, file=numbers, flush=True)
    plt.plot([int(word) for word in Path(numbers.name).read_text().split()])
plot = Path(__file__).with_name("plot.png")
plt.savefig(plot)
print(shutil.copy(plot, "/data"))
