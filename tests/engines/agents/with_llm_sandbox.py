"""Runs each argument as Python through llm-sandbox, and prints the replies and the file `answer`.

The plots that it captures are saved in the current directory.
"""

import base64
import sys
from pathlib import Path

from llm_sandbox import ArtifactSandboxSession

with ArtifactSandboxSession() as session:
    for code in sys.argv[1:]:
        result = session.run(code)
        print(result.exit_code, (result.stdout + result.stderr).strip())
        for number, plot in enumerate(result.plots):
            Path(f"plot{number}.png").write_bytes(base64.b64decode(plot.content_base64))
    print(session.execute_command("cat answer").stdout)
