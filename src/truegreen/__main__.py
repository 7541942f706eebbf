import sys

from truegreen.cli import main

sys.exit(main())
