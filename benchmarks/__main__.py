"""Times every interface: Python, the command line and the browser.

python -m benchmarks FOLDER [PEER_PYTHON]
"""

import sys
from pathlib import Path

from benchmarks import conformal, lesson, reader, speed

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
conformal.main()  # first, as it reports the peak memory of this process
speed.main(folder, *sys.argv[2:])
reader.main(folder)
lesson.main()
