import sys

from matie.commands.main import main

sys.exit(main())
