#!/bin/sh
# Some ways of copying a package lose its executable bits.
chmod +x "$(dirname "$0")/run"
