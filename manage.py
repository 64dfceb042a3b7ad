#!/usr/bin/env python
from eduform.cli import main

if __name__ == "__main__":
    main()
