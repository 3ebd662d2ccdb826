#!/bin/sh
# Some ways of copying a package lose its run bits.
chmod +x "$(dirname "$0")/run"
